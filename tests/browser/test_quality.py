from playwright.sync_api import expect

from tests.browser.studio import check_screen
from tests.browser.test_path import answer_by_keyboard
from tests.world import question

ANALYST = "demo-analyst"


def validate(studio, user, decision, **verdict):
    claim = studio.api(user, "claims/", {})
    studio.site.call(user, f"claims/{claim['id']}/answer/", {"choice": claim["options_en"].index("Ghungroo")})
    studio.site.call(user, f"claims/{claim['id']}/verdict/", {"decision": decision, **verdict})


def test_an_analyst_adjudicates_an_appeal_and_the_author_accepts_the_fix(studio):
    item = studio.submitted("in-annotator-1", question())["id"]
    validate(studio, "in-validator", "reject", defects=["unclear-options"], note="A Damaru is a drum.")
    writer = studio.open("in-annotator-1", f"/items/{item}/")
    writer.get_by_role("link", name="Appeal to an analyst").click()
    writer.get_by_label("Your reason").fill("One option is easily changed.")
    writer.get_by_role("button", name="Send to an analyst").click()
    expect(writer.get_by_text("waits for an analyst's decision")).to_be_visible()

    analyst = studio.open(ANALYST)
    with analyst.expect_navigation():
        analyst.get_by_role("button", name="Decide the next dispute").click()
    answer_by_keyboard(analyst, "Ghungroo")
    for said in ("A Damaru is a drum.", "One option is easily changed."):
        expect(analyst.locator("#dispute")).to_contain_text(said)
    analyst.get_by_text("Propose a small fix").click()
    analyst.get_by_label("Option D · English").fill("Payal")
    analyst.get_by_label("Option D · Hindi").fill("पायल")
    check_screen(analyst, "adjudication")
    analyst.get_by_role("button", name="Ask for changes").click()
    expect(analyst.get_by_text("Nothing is disputed.")).to_be_visible()

    writer.reload()
    check_screen(writer, "fix-offered")
    writer.get_by_role("button", name="Accept the fix and send it again").click()
    expect(writer.locator(".option").last).to_contain_text("Payal")
    expect(writer.locator(".state").first).to_have_text("In review")

    validator = studio.open("in-validator", "review/validation/")
    with validator.expect_navigation():
        validator.get_by_role("button", name="Review the next question").click()
    expect(validator.locator("#objections")).to_have_count(0)
    answer_by_keyboard(validator, "Ghungroo")
    for said in ("A Damaru is a drum.", "Payal"):
        expect(validator.locator("#objections")).to_contain_text(said)
    check_screen(validator, "why-it-is-back")


def test_an_analyst_takes_a_spot_check_from_goal_to_sending_the_batch_back(studio):
    for number in range(4):
        studio.submitted("in-annotator-1", question(number))
        validate(studio, "in-validator", "approve")
    page = studio.open(ANALYST, "samples/")
    page.get_by_role("link", name="Plan a spot check").click()
    page.get_by_label("Number of checks").fill("3")
    page.get_by_role("button", name="Show the plan").click()
    expect(page.locator("#plan")).to_contain_text("This cannot pass")
    page.get_by_label("Defect rate to stay under").fill("70")
    # The design has changed, so its plan is shown before anything is drawn.
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.locator("#plan")).to_contain_text("passes only with no defects")
    check_screen(page, "sample-plan")
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.locator("#result")).to_contain_text("claims nothing")
    with page.expect_navigation():
        page.get_by_role("button", name="Check the next sampled item").click()
    for sound in (True, False, True):
        answer_by_keyboard(page, "Ghungroo")
        if not sound:
            page.get_by_label("Translation is not faithful").check()
        for key in ["KeyA"] if sound else ["KeyC", "Enter"]:
            page.keyboard.press(key)
        expect(page.locator("#verdict")).to_have_count(0)
        expect(page.locator(".htmx-settling")).to_have_count(0)
    expect(page.locator("#result")).to_contain_text("At most 86.46% of this batch is defective")
    expect(page.locator("#result")).to_contain_text("The batch fails")
    check_screen(page, "sample-failed")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Send the whole batch back").click()
    expect(page.get_by_text("3 items were sent back to validation.")).to_be_visible()


def test_the_quality_screens_fit_a_phone_and_pass_axe(demo):
    page = demo.open(ANALYST)
    for path in ("quality/", "quality/people/", "quality/shortcuts/", "quality/gold/", "samples/"):
        page.goto(demo.url(path))
        check_screen(page, path.strip("/").replace("/", "-"))
    page.goto(demo.url("review/sensitivity/"))
    page.get_by_role("button", name="Review the next sensitive item").click()
    expect(page.locator("#concerns")).to_be_visible()
    check_screen(page, "sensitivity")
