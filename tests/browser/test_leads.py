"""A country lead's day, on a phone."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser.studio import ADMIN, PHONE, check_screen, follow_menu
from tests.world import question

LEAD, WRITER = "in-annotator-2", "in-annotator-1"


def test_a_lead_assigns_work_and_announces_it(studio):
    studio.members.add(LEAD)
    studio.api(ADMIN, "members/", {"username": LEAD, "role": "lead", "locale": "IN-hi"})
    studio.api(ADMIN, "members/", {"username": f"new-{studio.slug}", "role": "validator", "locale": "IN-hi"})
    studio.submitted(WRITER, question(1))
    studio.api(LEAD, "sources/", {"locale": "IN-hi", "passage": "कथक नर्तक पैरों में घुँघरू बाँधते हैं।"})

    lead = studio.open(LEAD)
    check_screen(lead, "lead-home")
    follow_menu(lead, "Manage", "Assignments")
    lead.set_viewport_size(PHONE)

    def give():
        lead.get_by_label("For", exact=True).select_option(label="Everyone in India (Hindi)")
        lead.get_by_label("Due by").fill(str(date.today() + timedelta(days=9)))
        lead.get_by_role("button", name="Give the assignment").click()

    lead.get_by_label("How many").fill("12")
    lead.locator("[name=tag-question_type]").select_option("history")
    lead.get_by_label("Note").fill("त्योहार से पहले")
    check_screen(lead, "lead-assignments")
    give()
    expect(lead.get_by_text("12 of 12 left")).to_be_visible()

    lead.goto(studio.url("sources/"))
    lead.get_by_role("link", name="Assign sources").click()
    lead.get_by_label("कथक नर्तक").check()
    check_screen(lead, "lead-assign-sources")
    give()
    check_screen(lead, "lead-assignment")

    lead.goto(studio.url("items/"))
    lead.get_by_role("link", name="Prioritise or assign").click()
    lead.get_by_role("button", name="Put first in the queue").click()
    expect(lead.get_by_text("1 has priority")).to_be_visible()
    check_screen(lead, "lead-priority")
    give()
    expect(lead.get_by_text("Finish 1 chosen item")).to_be_visible()

    lead.goto(studio.url("people/"))
    lead.get_by_text("Download invitation links").click()
    check_screen(lead, "lead-people")
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Make and download the links").click()
    assert f"new-{studio.slug}" in download.value.path().read_text()

    lead.goto(studio.url("announcements/"))
    lead.get_by_label("Announcement").fill("सोमवार को बैठक है।")
    lead.get_by_role("button", name="Send it").click()

    writer = studio.open(WRITER, viewport=PHONE)
    check_screen(writer, "assigned-home")
    writer.get_by_role("link", name="Read 1 new announcement").click()
    writer.get_by_role("link", name="Back to your work").click()
    writer.locator("main .primary").click()
    expect(writer.locator("[name$=question_type]:checked, [name$=question_type] :checked")).to_have_attribute(
        "value", "history"
    )
    lead.reload()
    expect(lead.get_by_text("Read by 1 of 2")).to_be_visible()
    check_screen(lead, "lead-announcement")
