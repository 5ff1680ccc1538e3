"""People in browsers, on one project of a running server."""

import os
import secrets
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import expect

from tests import needs

PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1366, "height": 800}
ADMIN = "demo-admin"
SESSIONS = {}
# Handing back the rules that passed would take longer than running them.
VIOLATIONS = "axe.run({resultTypes: ['violations']}).then(({violations}) => ({violations}))"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def browser_path():
    """The headless shell is the same engine without the window, and opens a page in far less time."""
    return needs.program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def launch(playwright):
    return playwright.chromium.launch(executable_path=browser_path(), args=QUIET)


class Studio:
    def __init__(self, site, chromium, slug=None):
        self.site, self.chromium = site, chromium
        self.contexts, self.faults = [], []
        self.slug = slug or f"p{secrets.token_hex(4)}"
        self.members = set(site.logins) if slug else {ADMIN}
        if not slug:
            site.call(ADMIN, "projects/", {"name": "Studio", "slug": self.slug, "preset": "nrityam"})

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for context in self.contexts:
            context.close()
        assert not self.faults

    def join(self, user):
        if user not in self.members:
            self.members.add(user)
            login = self.site.logins[user]
            self.api(ADMIN, "members/", {name: login[name] for name in ("username", "role", "locale")})
            if login["role"] == "annotator":
                self.api(user, "onboarding/", {"step": "licence"})

    def api(self, user, path, body=None, **options):
        """A call to a route of this project."""
        self.join(user)
        return self.site.call(user, f"projects/{self.slug}/{path}", body, **options)

    def submitted(self, user, record):
        return self.site.call(user, f"items/{self.api(user, 'items/', record)['id']}/submit/", {})

    def url(self, path=""):
        """A path without a leading slash is within the project."""
        return self.site.url + (path if path.startswith("/") else f"/p/{self.slug}/{path}")

    def visitor(self, viewport=LAPTOP, **options):
        """A page in a browser of its own. A script error or a broken content policy fails the test."""
        context = self.chromium.new_context(viewport=viewport, **options)
        self.contexts.append(context)
        context.on("weberror", lambda error: self.faults.append(error.error))
        context.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        return context.new_page()

    def open(self, user, path="", **options):
        self.join(user)
        page = self.visitor(**options)
        # Checking a password is slow by design, so a person's session is used again while it lasts.
        page.context.add_cookies(SESSIONS.get((self.site.url, user), []))
        page.goto(self.url(path))
        if "/login/" in page.url:
            self.sign_in(page, user)
            SESSIONS[self.site.url, user] = page.context.cookies()
        return page

    def sign_in(self, page, user):
        page.get_by_label("Username").fill(user)
        page.get_by_label("Password").fill(self.site.logins[user]["password"])
        with page.expect_navigation():
            page.get_by_role("button", name="Sign in").click()


def follow_menu(page, group, name):
    page.locator("#menu summary", has_text=group).click()
    page.locator("#menu").get_by_role("link", name=name, exact=True).click()


def saved(page):
    expect(page.locator("#status")).to_have_attribute("data-state", "saved")


def ready(page):
    """Until then, a screen takes a key for the end of the gesture that led to it."""
    expect(page.locator("form [aria-disabled], .htmx-settling")).to_have_count(0)


def check_screen(page, name):
    """No sideways scroll and no accessibility violation, on a phone in the light and a laptop in the dark."""
    was = page.viewport_size
    page.evaluate(AXE_SCRIPT)
    for viewport, scheme in ((PHONE, "light"), (LAPTOP, "dark")):
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], name
        results = AxeResults(page.evaluate(VIOLATIONS))
        assert not results.violations_count, f"{name}: {results.generate_report()}"
    page.emulate_media(color_scheme="light")
    if folder := os.environ.get("NRITYAM_SCREENSHOTS"):
        for viewport in (PHONE, LAPTOP):
            page.set_viewport_size(viewport)
            page.screenshot(path=Path(folder, f"{name}-{viewport['width']}.png"), full_page=True)
    page.set_viewport_size(was)
