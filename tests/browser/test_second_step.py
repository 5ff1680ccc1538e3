from playwright.sync_api import expect

from tests.browser.studio import ADMIN, PHONE, check_screen
from tests.security.test_second_step import code_for

PASSWORD = "a long phrase about drums"


def test_an_admin_turns_on_two_step_sign_in_and_uses_a_recovery_code(studio):
    username = f"{studio.slug}-admin"
    page = studio.visitor(PHONE)
    page.goto(studio.api(ADMIN, "members/", {"username": username, "role": "admin"})["link"])
    page.get_by_label("Choose a password").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name="Continue").click()
    page.goto(studio.url("/account/"))
    page.get_by_role("link", name="Set it up").click()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_alt_text("A QR code")).not_to_have_js_property("naturalWidth", 0)
    check_screen(page, "second-step-set-up")
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_label("Code", exact=True).fill(code_for(page.locator("code").inner_text().replace(" ", "")))
    page.get_by_role("button", name="Turn it on").click()
    recovery = page.locator(".recovery-codes code").first.inner_text()
    check_screen(page, "recovery-codes")
    page.get_by_role("link", name="I have kept them").click()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Code").fill(recovery)
    check_screen(page, "enter-code")
    with page.expect_navigation():
        page.get_by_role("button", name="Sign in").click()
    page.goto(studio.url("/account/second-step/"))
    expect(page.get_by_text("9 recovery codes are left")).to_be_visible()
    check_screen(page, "second-step")
