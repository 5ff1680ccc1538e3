"""Choosing a language, in the browser."""

from playwright.sync_api import expect

from tests.browser.studio import PHONE, check_screen, ready


def test_a_writer_picks_a_language_and_comes_back_to_english(studio):
    def language(tag):
        expect(page.locator("html")).to_have_attribute("lang", tag)

    page = studio.visitor(PHONE, locale="th-TH")
    page.goto(studio.url("/login/"))
    language("th")
    check_screen(page, "sign-in-languages")
    page.get_by_role("link", name="සිංහල").click()
    language("si")
    name = page.locator("[name=username]")
    page.wait_for_load_state()
    ready(page)
    name.press("Enter")
    expect(name).to_have_js_property("validationMessage", page.get_attribute("body", "data-required"))
    name.fill("x")
    expect(name).to_have_js_property("validationMessage", "")

    page = studio.open("eg-annotator-2", "items/?state=draft", viewport=PHONE)
    here = page.url
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="Language").click()
    check_screen(page, "languages")
    page.get_by_role("button", name="العربية").click()
    try:
        language("ar")
        check_screen(page, "items-arabic")
    finally:
        # Other tests share this account.
        page.get_by_role("button", name="English").click()
    language("en")
    assert page.url == here
