from playwright.sync_api import expect

from tests.browser import prompts
from tests.browser.prompts import BOOKS, VALIDATOR, WRITER, PromptStudio
from tests.browser.studio import check_screen, ready


def test_a_prompt_goes_from_its_picture_to_approval(site, chromium):
    with PromptStudio(site, chromium) as studio:
        writer = studio.open(WRITER)
        prompts.open_editor(writer)
        prompts.fill_prompt(writer, BOOKS | {"norm": "", "norm_en": ""})
        writer.get_by_role("button", name="Send for review").click()
        expect(writer.locator('[name="norm"]')).to_be_focused()
        expect(writer.get_by_text("Say which custom or law is at stake.")).to_be_visible()
        check_screen(writer, "prompt-editor")
        prompts.fill_prompt(writer)
        prompts.send(writer)

        validator = studio.open(VALIDATOR)
        prompts.take_prompt(validator)
        expect(validator.get_by_text(BOOKS["norm_en"]).first).to_be_visible()
        ready(validator)
        for key in ("Digit1", "Digit2", "KeyA"):
            validator.keyboard.press(key)
        expect(validator.get_by_text("To approve, confirm this too")).to_contain_text("real there")
        check_screen(validator, "prompt-verdict")
        validator.get_by_label("The issue is real there").check()
        validator.get_by_role("button", name="Approve").click()
        expect(validator.get_by_text("Approved.")).to_be_visible()

        writer.goto(studio.url("items/"))
        writer.get_by_text(BOOKS["prompt_en"]).click()
        expect(writer.locator(".timeline li").last).to_contain_text("approved it")
        check_screen(writer, "prompt-item")
