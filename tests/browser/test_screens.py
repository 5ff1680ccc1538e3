"""Every list and settings page, with the demo's content. Other tests check the screens that they reach."""

import pytest
from playwright.sync_api import expect

from tests.browser.studio import check_screen

SCREENS = {
    "eg-annotator-1": [
        "",
        "sources/",
        "items/",
        "write/",
        "pay/",
        "guidelines/",
        "imports/",
        "/account/",
        "/nowhere/",
    ],
    "lk-validator": ["", "review/validation/"],
    "demo-admin": [
        *(
            "",
            "items/?state=approved",
            "progress/",
            "pay/",
            "people/",
            "write/",
            "imports/lists/",
            "settings/",
        ),
        *(f"settings/{name}/" for name in ("locales", "axes", "terms", "glossary", "rates", "guidelines")),
        *("/projects/", "/projects/new/"),
    ],
}


@pytest.mark.parametrize("user", SCREENS)
def test_screens_fit_a_phone_and_pass_axe(demo, user):
    page = demo.open(user)
    for path in SCREENS[user]:
        page.goto(demo.url(path))
        if not path.startswith("/"):
            expect(page.get_by_text("model-written and not expert-validated").first).to_be_visible()
        check_screen(page, f"{user}-{path.partition('?')[0].strip('/').replace('/', '-') or 'home'}")


@pytest.mark.parametrize("country", ["eg", "lk"])
def test_work_screens_in_arabic_and_sinhala(demo, country):
    writer = demo.open(f"{country}-annotator-1")
    writer.get_by_role("link", name="Revise a returned question").click()
    check_screen(writer, f"{country}-editor")
    writer.get_by_role("link", name="Source", exact=True).click()
    check_screen(writer, f"{country}-source")
    validator = demo.open(f"{country}-validator")
    validator.get_by_role("button", name="Review the next question").click()
    expect(validator.locator("#blind")).to_be_visible()
    check_screen(validator, f"{country}-blind")
    validator.get_by_role("radio").first.check()
    validator.get_by_role("button", name="Confirm my answer").click()
    expect(validator.locator("#verdict")).to_be_visible()
    check_screen(validator, f"{country}-verdict")


def test_the_sign_in_page_and_the_api_reference_load(demo):
    page = demo.visitor()
    page.goto(demo.url("/login/"))
    expect(page.locator("main button")).to_have_text(["Sign in"])
    check_screen(page, "login")
    page.goto(demo.url("/api/docs/"))
    expect(page.get_by_text("Who you are, and your roles")).to_be_visible()
