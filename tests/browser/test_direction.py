"""Text in no known language runs the way that most of its words do."""

import re

from playwright.sync_api import expect

from tests.browser.studio import PHONE, check_screen, saved
from tests.browser.studio import ready as settled
from tests.browser.test_editor import block_saves, box, ready
from tests.world import question

WRITER = "eg-annotator-1"
ARABIC = "UNESCO سجلت التحطيب عام 2016."
ENGLISH = "التحطيب is a stick game of Upper Egypt."


def runs(locator, direction):
    expect(locator).to_have_css("direction", direction)


def test_arabic_that_opens_with_a_latin_word_runs_from_the_right_everywhere(studio):
    first, again = (
        studio.api(WRITER, "items/", question(source={"passage": passage}, answer_index=key))["id"]
        for key, passage in enumerate([ENGLISH, ARABIC])
    )
    page = studio.open(WRITER, f"/items/{first}/", viewport=PHONE)
    runs(page.locator("#passage"), "ltr")
    comment = page.locator("form:has([value=comment]) textarea")
    comment.fill(ARABIC)
    runs(comment, "rtl")
    page.get_by_role("button", name="Comment").click()
    runs(page.locator("p.typed", has_text="UNESCO"), "rtl")
    comment.fill("الاجتماع يوم الأحد.\nWe meet on Sunday!")
    settled(page)
    page.get_by_role("button", name="Comment").click()
    expect(page.locator("p.typed", has_text="Sunday")).to_have_css("unicode-bidi", "plaintext")

    page.goto(studio.url(f"write/{again}/"))
    runs(ready(page).locator("#passage"), "rtl")
    box(page, "explanation_en").evaluate("box => box.closest('details').open = true")
    box(page, "explanation_en").fill("As the passage says.")
    saved(page)
    expect(page.locator('[data-code="duplicate-item"]')).to_contain_text("The right answers differ")
    check_screen(page, "editor-duplicate")

    block_saves(page)
    box(page, "question").fill(ARABIC)
    page.goto(studio.url())
    runs(page.locator("#on-device a"), "rtl")
    studio.site.call(WRITER, f"items/{again}/", {"question": "ما التحطيب؟"}, method="PATCH")
    page.locator("#on-device a").click()
    runs(page.locator("#conflict td", has_text="UNESCO"), "rtl")
    check_screen(page, "conflict-arabic")


def test_hotkeys_work_on_arabic_thai_devanagari_and_french_keyboards(studio):
    studio.submitted("in-annotator-1", question())
    claim = studio.api("in-validator", "claims/", {})["id"]
    page = studio.open("in-validator", f"/claims/{claim}/")
    keyboard = page.context.new_cdp_session(page)

    def press(*keys):
        for code, key in keys:
            for kind in ("keyDown", "keyUp"):
                keyboard.send("Input.dispatchKeyEvent", {"type": kind, "code": code, "key": key, "text": key})

    settled(page)
    for place, key in enumerate("١/३ภ"):
        press((f"Digit{place + 1}", key))
        expect(page.locator("#blind [type=radio]").nth(place)).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_be_visible()
    settled(page)
    # A word that is typed outside the note decides nothing, though its second letter is on Reject's key.
    press(("Comma", "و"), ("KeyR", "ق"))
    expect(page.locator("[value=reject]")).not_to_be_focused()
    for key in "ىืल":
        page.keyboard.press("Escape")
        press(("KeyN", key))
        expect(page.locator("[name=note]")).to_be_focused()
        expect(page.locator("[name=note]")).to_have_value("")
    # A French keyboard has Q where an English one has A.
    page.keyboard.type("Sound.")
    for code, key in (("KeyA", "q"), ("KeyQ", "a")):
        page.keyboard.press("Escape")
        expect(page.locator("[value=approve]")).not_to_be_focused()
        press((code, key))
    expect(page.get_by_text("Approved.")).to_be_visible()
    # A change of language leads back to the screen that is now in place.
    expect(page.locator(".globe")).to_have_attribute("href", re.compile("next=.*review%2Fvalidation%2F$"))
