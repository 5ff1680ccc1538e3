from annotation.activity import mail
from annotation.activity.notices import notify
from annotation.people import accounts
from tests.world import World


def test_a_daily_email_calls_an_item_what_its_project_does(world, settings, mailoutbox):
    settings.SENDS_MAIL = True
    accounts.change_profile(world.annotator, email="writer@example.org", daily_email=True)
    for project in (world.project, World().project):
        notify(project.pk, [world.annotator.pk], "rejected", "/")
    mail.send_daily_emails()
    assert "Manners: A prompt of yours was rejected" in mailoutbox[0].body
    assert "Dance: A question of yours was rejected" in mailoutbox[0].body
