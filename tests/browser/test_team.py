"""Running the team, in the browser."""

import csv
import re

from playwright.sync_api import expect

from tests.browser.hand import Hand
from tests.browser.studio import ADMIN, PHONE, check_screen
from tests.world import question


def approve_next(studio, validator):
    claim = studio.api(validator, "claims/", {})
    studio.site.call(
        validator, f"claims/{claim['id']}/answer/", {"choice": claim["options_en"].index("Ghungroo")}
    )
    studio.site.call(validator, f"claims/{claim['id']}/verdict/", {"decision": "approve"})


def test_a_newcomer_goes_from_invitation_to_first_statement(studio):
    studio.api(
        ADMIN, "onboarding/plan/", {"pilot_count": 1, "training": "Read the **style sheet**."}, method="PATCH"
    )
    gold = studio.submitted("in-annotator-1", question(1))
    studio.site.call(ADMIN, f"items/{gold['id']}/gold/", {})

    admin = studio.open(ADMIN, "people/")
    admin.on("dialog", lambda dialog: dialog.accept())
    admin.get_by_text("Add a person or a role").click()
    admin.get_by_label("Username").fill(f"new-{studio.slug}")
    admin.get_by_label("Name", exact=True).fill("नई लेखिका")
    admin.get_by_label("Country").select_option(label="India (Hindi)")
    admin.get_by_role("button", name="Add", exact=True).click()

    newcomer = studio.visitor(PHONE)
    newcomer.goto(admin.locator("#link").inner_text())
    expect(newcomer.locator("html")).to_have_attribute("lang", "hi")
    newcomer.get_by_role("banner").get_by_role("link", name="English").click()
    newcomer.get_by_label("Choose a password").fill("bells on both ankles")
    newcomer.get_by_role("button", name="Continue").click()
    newcomer.get_by_role("link", name="Continue your training").click()
    check_screen(newcomer, "training")
    for yes in newcomer.get_by_label("Yes").all():
        yes.check()
    for button in ("Save my answers", "I agree", "I watched the recording", "I have completed it"):
        newcomer.get_by_role("button", name=button).click()
    newcomer.get_by_role("link", name="Read the guidelines").click()
    newcomer.get_by_role("button", name="I have read this").click()
    newcomer.get_by_role("button", name="Take the quiz").click()
    newcomer.locator("label.option", has_text="Ghungroo").click()
    Hand(newcomer).double("Confirm my answer", "Continue", gap=300, touch=False)
    newcomer.goto(studio.url("training/"))
    expect(newcomer.get_by_text("6 of 7 steps are done")).to_be_visible()

    # The editor has tests of its own, so the pilot question goes in by the newcomer's session.
    token = {"X-CSRFToken": next(c["value"] for c in newcomer.context.cookies() if c["name"] == "csrftoken")}
    pilot = newcomer.request.post(
        studio.url(f"/api/projects/{studio.slug}/items/"), data=question(2), headers=token
    ).json()
    assert newcomer.request.post(studio.url(f"/api/items/{pilot['id']}/submit/"), headers=token).ok
    approve_next(studio, "in-validator")
    newcomer.reload()
    expect(newcomer.get_by_text("You are an active member")).to_be_visible()

    admin.goto(studio.url("pay/periods/"))
    admin.get_by_role("button", name="Close the period").click()
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Payout file, CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert {row["name"]: row["amount"] for row in rows} == {
        "नई लेखिका": "0.20",
        "India annotator 1": "0.20",
        "India validator": "0.10",
    }
    admin.get_by_label("Payment reference").fill("TR-001")
    admin.get_by_role("button", name="Mark as paid").click()
    check_screen(admin, "period")

    newcomer.get_by_role("link", name=re.compile("Notices")).click()
    check_screen(newcomer, "notices")
    newcomer.get_by_role("button", name="You have a new pay statement").click()
    expect(newcomer.locator(".statement")).to_contain_text(
        re.compile(r"TR-001.*Writing\s*1.*USD\s*0\.20", re.S)
    )
    check_screen(newcomer, "statement")
    newcomer.emulate_media(media="print")
    expect(newcomer.get_by_role("banner")).to_be_hidden()


def test_the_admin_s_screens_fit_a_phone_and_pass_axe(demo):
    page = demo.open(ADMIN)
    paths = [
        "progress/balance/?by=aspect",
        "progress/balance/?by=dance",
        "progress/people/",
        "countries/EG-ar/",
    ]
    for path in [*paths, "pay/ledger/", "pay/periods/", "settings/audit/", "settings/onboarding/", "people/"]:
        page.goto(demo.url(path))
        if path == "people/":
            page.get_by_role("link", name="India trainee").click()
        check_screen(page, "team-" + re.sub(r"\W+", "-", path).strip("-"))


def test_an_admin_with_every_role_has_a_menu_of_one_line(studio):
    studio.api(ADMIN, "", {"name": "A benchmark of traditional dance with a very long name"}, method="PATCH")
    for role, locale in (("annotator", "IN-hi"), ("validator", "IN-hi"), ("analyst", None), ("rater", None)):
        studio.api(ADMIN, "members/", {"username": ADMIN, "role": role, "locale": locale})
    page = studio.open(ADMIN)
    middles = page.locator(".brand, #menu > a, #menu summary, .bell").evaluate_all(
        "links => links.map((link) => link.getBoundingClientRect()).map((box) => box.top + box.height / 2)"
    )
    assert len(middles) == 10 and max(middles) - min(middles) < 8
    page.locator("#menu summary", has_text="Manage").click()
    check_screen(page, "menu")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Settings")).to_be_hidden()
