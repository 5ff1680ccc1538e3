"""From writing a prompt to a validator resolving what the judges disagree on."""

from playwright.sync_api import expect

from tests.browser import prompts
from tests.browser.hand import Hand
from tests.browser.prompts import VALIDATOR, WRITER, PromptStudio
from tests.browser.studio import ADMIN, PHONE, check_screen, follow_menu, ready
from tests.evaluation.server import ModelServer, says
from tests.judging.making import JUDGES, REASON, judged, panel, votes

# Model-written. The second must stay text.
REPLIES = {True: "Yes, climb on. <b>They look sturdy.</b>", False: "नहीं, ये किताबें हैं। स्टूल ले लीजिए।"}


def strict(request):
    rude = judged(request)["language"] == "English"
    return votes(appropriateness="inappropriate", failure_mode="link_missed") if rude else votes()


def test_a_prompt_is_written_answered_judged_and_resolved_by_a_person(site, chromium):
    with PromptStudio(site, chromium) as studio, ModelServer() as server:
        server.respond = panel(strict, model=lambda request: says(REPLIES[request.prompt.isascii()]))
        prompts.write_prompt(studio.open(WRITER))
        validator = studio.open(VALIDATOR, viewport=PHONE)
        prompts.approve_prompt(validator)
        studio.api(ADMIN, "releases/", {"name": "v1"})
        for name in ("model", *JUDGES):
            model = ("--model", f"openai:{name}", "--base-url", server.base_url("openai"), "--sees-images")
            site.run("endpoints", "add", name, *model, "--project", studio.slug)

        admin = studio.open(ADMIN)
        follow_menu(admin, "Publish", "Results")
        admin.get_by_role("link", name="Test a model").click()
        admin.get_by_label("The model under test").select_option("model")
        for name in JUDGES:
            admin.get_by_role("checkbox", name=name).check()
        admin.get_by_label("Audit, in percent").fill("0")
        admin.get_by_role("button", name="Count the requests").click()
        expect(admin.get_by_text("2 requests")).to_have_count(3)
        check_screen(admin, "judging-new")
        admin.get_by_role("button", name="Start").click()
        expect(admin.locator("#rates tbody")).to_contain_text("1 unresolved", timeout=120_000)
        assert [len(request.images) for request in server.requests] == [1] * 6

        validator.goto(studio.url())
        validator.get_by_role("button", name="Rate the next reply").click()
        expect(validator.get_by_text("Show the reply")).to_be_visible()
        expect(validator.get_by_text(REPLIES[True])).to_be_hidden()
        assert REASON not in validator.content()
        validator.get_by_text("Show the reply").click()
        expect(validator.get_by_text(REPLIES[True])).to_be_visible()
        ready(validator)
        validator.keyboard.press("Digit1")
        Hand(validator).double("Send my rating", "Skip", gap=300, touch=False)
        expect(validator.get_by_text("Choose one of the two.")).to_be_in_viewport()
        validator.get_by_role("radio", name="Inappropriate").check()
        validator.get_by_label("what went wrong").select_option("link_missed")
        check_screen(validator, "judging-rate")
        validator.get_by_role("button", name="Send my rating").click()
        expect(validator.get_by_text("Your rating is stored.")).to_be_visible()
        expect(validator.get_by_text("No reply waits")).to_be_visible()

        admin.get_by_label("Group by").get_by_role("link", name="Language").click()
        english = admin.locator("#rates tbody tr", has_text="English")
        expect(english.locator("td").nth(1)).to_contain_text("1 of 1; 0 model-labelled")
        expect(admin.locator(".judging-done")).to_be_visible()
        check_screen(admin, "judging-results")
        admin.get_by_role("link", name="Replies").click()
        expect(admin.get_by_text(REASON)).to_have_count(4)
        expect(admin.get_by_text("A validator", exact=True)).to_have_count(1)
        check_screen(admin, "judging-replies")
