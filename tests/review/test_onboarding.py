import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.importing.lists import start_list
from annotation.items.sending import submit_item
from annotation.items.translation import take_translation
from annotation.models import Contribution, Eligibility, Item
from annotation.people import accounts, offboarding, team
from annotation.projects import configuration
from review.models import LedgerEntry
from review.onboarding.recording import change_plan, confirm_step, record_eligibility, waive_step
from review.pay.adjustments import adjust
from review.pay.periods import close_period, mark_paid
from review.quality.gold import make_gold
from tests.world import question

API = "/api/projects/dance"


@pytest.fixture
def newcomer(world):
    world.criterion = world.save(configuration.CRITERIA, text="Is a native speaker")
    configuration.publish_guideline(
        world.admin, world.project, "## Tone\n\nBe kind.\n\n## Length\n\nBe brief."
    )
    change_plan(world.admin, world.project, workshop="On Friday", pilot_count=1)
    return world.person("new", ["annotator"], world.india, status="trainee")


def to_do(world, user):
    return [
        step["step"] for step in world.api(user).get(f"{API}/onboarding/").json()["steps"] if not step["done"]
    ]


def paperwork(world, user, met=True):
    client = world.api(user)
    client.patch(
        f"{API}/people/{user.pk}/onboarding/", {"answers": [{"criterion": world.criterion.pk, "met": met}]}
    )
    for step, detail in (("licence", ""), ("guidelines", "1"), ("workshop", "live")):
        assert client.post(f"{API}/onboarding/", {"step": step, "detail": detail}).status_code == 200


def status(user):
    return user.memberships.get().status


def suspend(world, user):
    for membership in user.memberships.all():
        team.set_member_status(world.admin, membership, "suspended")


def test_passing_every_step_makes_a_trainee_active_and_the_pilot_stays_a_pilot(world, newcomer):
    make_gold(world.analyst, world.submitted())
    assert to_do(world, newcomer) == ["eligibility", "licence", "guidelines", "workshop", "quiz", "pilot"]
    paperwork(world, newcomer)
    world.answered(newcomer, stage="qualification")
    world.submitted(newcomer)
    assert (to_do(world, newcomer), status(newcomer)) == (["pilot"], "trainee")
    pilot = world.review()
    assert (to_do(world, newcomer), status(newcomer)) == ([], "active")
    assert (pilot.phase, world.draft(newcomer).phase) == ("pilot", "main")
    assert world.project.events.filter(verb="training_passed").count() == 1


@pytest.mark.parametrize("waived", [False, True])
def test_a_trainee_writes_nothing_until_the_licence_is_agreed_to_or_waived(world, newcomer, waived):
    client, source = world.api(newcomer), {"locale": "IN-hi", "kind": "wikipedia", "passage": "On Kathak."}

    def write():
        return [client.post(f"{API}/items/", question()), client.post(f"{API}/sources/", source)]

    assert [(reply.status_code, "licence" in reply.json()["detail"]) for reply in write()] == [
        (403, True)
    ] * 2
    assert b"Agree to the licence first" in world.browser(newcomer).get("/p/dance/training/").content
    if waived:
        waive_step(world.admin, world.project, newcomer, "licence", "Signed on paper")
    else:
        confirm_step(newcomer, world.project, "licence")
    assert [reply.status_code for reply in write()] == [201, 201]


def test_someone_with_no_role_left_reads_their_own_pay_and_nothing_else(world):
    item = world.approved()
    statements = close_period(world.admin, world.project).statements
    own, other = (statements.get(user=user).pk for user in (world.annotator, world.validator))
    suspend(world, world.annotator)
    page = world.browser(world.annotator)
    assert b'href="/p/dance/pay/"' in page.get("/", follow=True).content
    for path in ("pay/", "pay/ledger/", f"pay/statements/{own}/"):
        assert b"0.20" in page.get(f"/p/dance/{path}").content
    for name in ("earnings", "ledger", "statements"):
        assert [row["user"] for row in page.get(f"{API}/{name}/").json()["results"]] == ["dance-annotator"]
        table = b"".join(page.get(f"{API}/tables/{name}.csv").streaming_content)
        assert b"dance-annotator" in table and b"dance-validator" not in table
    closed = ["/p/dance/", f"/p/dance/pay/statements/{other}/", f"/api/items/{item.public_id}/"]
    closed += [f"{API}/rates/", f"{API}/tables/rates.csv"]
    assert {page.get(path).status_code for path in closed} == {404}


def test_a_failed_quiz_holds_a_validator_back_until_an_admin_allows_another_try(world, newcomer):
    make_gold(world.analyst, world.submitted())
    checker = world.person("checker", ["validator"], world.india, status="trainee")
    paperwork(world, checker)
    world.answered(checker, right=False, stage="qualification")
    assert to_do(world, checker) == ["quiz"]
    world.api(world.admin).post(f"{API}/people/{checker.pk}/quiz/restart/")
    world.answered(checker, stage="qualification")
    assert (to_do(world, checker), status(checker)) == ([], "active")


def test_an_unmet_criterion_needs_a_waiver_which_is_recorded_without_its_reason_in_the_log(world, newcomer):
    paperwork(world, newcomer, met=False)
    paperwork(world, newcomer, met=True)
    change_plan(world.admin, world.project, pilot_count=0)
    assert (to_do(world, newcomer), status(newcomer)) == (["eligibility"], "trainee")
    waive_step(world.admin, world.project, newcomer, "eligibility", "Grew up abroad")
    event = world.project.events.get(verb="step_waived")
    assert (status(newcomer), event.actor, event.data) == (
        "active",
        world.admin,
        {"user": newcomer.pk, "step": "eligibility"},
    )


@pytest.mark.parametrize(
    ("step", "detail", "code"),
    [("quiz", "", 400), ("workshop", "", 400), ("licence", "MIT", 409), ("guidelines", "7", 409)],
)
def test_a_step_cannot_be_confirmed_unless_it_is_what_was_shown(world, newcomer, step, detail, code):
    assert (
        world.api(newcomer).post(f"{API}/onboarding/", {"step": step, "detail": detail}).status_code == code
    )
    assert not world.project.step_records.filter(user=newcomer).exists()


def test_people_are_shown_what_changed_in_the_guidelines_since_they_read_them(world, newcomer):
    paperwork(world, newcomer)
    configuration.publish_guideline(
        world.admin, world.project, "## Tone\n\nBe kind.\n\n## Length\n\nBe <b>exact."
    )
    page = world.browser(newcomer)
    assert b"Read what changed" in page.get("/p/dance/").content
    changes = page.get(newcomer.notices.get().path).content.decode()
    assert all(part in changes for part in ("Length</h2>", "<del>brief</del>", "<ins>&lt;b&gt;exact</ins>"))
    assert "Be kind" not in changes
    page.post("/p/dance/training/", {"step": "guidelines", "detail": "2"})
    assert b"Read what changed" not in page.get("/p/dance/").content


def test_a_file_invites_writers_as_trainees_unless_it_says_otherwise(world):
    table = (
        b"username,role,country,status\na,annotator,IN,\nb,annotator,IN,active\nc,analyst,,\nd,rater,,odd\n"
    )
    outcome = start_list(
        world.admin, world.project, "people", [SimpleUploadedFile("people.csv", table)], None
    )
    added = world.project.memberships.filter(user__username__in=list("abcd")).order_by("pk")
    assert ([each.status for each in added], len(outcome.problems)) == (["trainee", "active", "active"], 1)


def test_suspending_frees_a_claim_and_a_translation(world):
    item = world.submitted()
    untranslated = world.submitted(question="", options=[])
    assert world.claim(world.both) and take_translation(world.both, world.project.pk) and not world.claim()
    suspend(world, world.both)
    assert (world.claim().revision.item, Item.objects.get(pk=untranslated.pk).translator) == (item, None)


def test_a_suspended_person_s_drafts_go_to_a_colleague_who_is_paid_for_them(world):
    approved, draft = world.approved(), world.draft()

    def hand_to(heir):
        return offboarding.reassign_drafts(world.admin, world.project, world.annotator, heir)

    assert hand_to(world.both) == 0
    suspend(world, world.annotator)
    with pytest.raises(ValidationError):
        hand_to(world.validator)
    assert [hand_to(heir) for heir in (world.foreigner, world.both, world.both)] == [0, 1, 0]
    submit_item(world.both, draft)
    world.review()
    paid = LedgerEntry.objects.filter(activity="authoring").values_list("item", "user")
    assert set(paid) == {(approved.pk, world.annotator.pk), (draft.pk, world.both.pk)}
    assert Contribution.objects.filter(item=draft, user=world.annotator).exists()


def test_anonymising_leaves_no_personal_data_in_any_table_and_keeps_items_and_ledger(world, newcomer):
    accounts.change_profile(newcomer, name="Secret Name", email="secret@example.org")
    record_eligibility(newcomer, world.project, newcomer, {world.criterion.pk: False})
    waive_step(world.admin, world.project, newcomer, "eligibility", "A secret waiver")
    confirm_step(newcomer, world.project, "licence")
    item = world.approved(newcomer)
    adjust(
        world.admin,
        world.project,
        newcomer,
        activity="bonus",
        amount=5,
        currency="USD",
        reason="A secret illness",
    )
    mark_paid(world.admin, close_period(world.admin, world.project), "T-1")
    ledger, own_client = list(LedgerEntry.objects.order_by("pk").values()), world.api(newcomer)

    def everything():
        return str([list(model.objects.values()) for model in apps.get_models()]).casefold()

    assert everything().count("secret") == 4
    client, url = world.api(world.admin), f"{API}/people/{newcomer.pk}/anonymise/"
    assert client.post(url, {"username": "someone-else"}).status_code == 400
    assert client.post(url, {"username": "dance-new"}).json() == {"username": f"former-{newcomer.pseudonym}"}
    assert (
        not any(trace in everything() for trace in ("secret", "dance-new"))
        and not Eligibility.objects.exists()
    )
    assert (list(LedgerEntry.objects.order_by("pk").values()), Item.objects.get(author=newcomer)) == (
        ledger,
        item,
    )
    assert own_client.get("/api/me/").status_code == 401
    membership = newcomer.memberships.get()
    assert client.patch(f"{API}/members/{membership.pk}/", {"status": "active"}).status_code == 400
    assert client.post(f"{API}/members/{membership.pk}/link/").status_code == 400


def test_an_admin_cannot_anonymise_an_account_that_reaches_another_project(world):
    victim = type(world)("other").analyst
    team.add_member(world.admin, world.project, username=victim.username, role="rater")
    response = world.api(world.admin).post(
        f"{API}/people/{victim.pk}/anonymise/", {"username": victim.username}
    )
    assert response.status_code == 403
