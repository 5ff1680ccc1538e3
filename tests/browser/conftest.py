import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.studio import Studio, browser_path, launch
from tests.installation import Installation

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One real server with the demo in it."""
    browser_path()
    with Installation(tmp_path_factory.mktemp("site") / "data") as running:
        running.demo()
        running.serve()
        yield running
        assert "Traceback" not in running.log.read_text(), running.log.read_text()


# Not for the whole run: the ORM refuses to work while Playwright's event loop is open.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def demo(site, chromium):
    """The demo project, for tests that only look."""
    with Studio(site, chromium, "demo") as studio:
        yield studio


@pytest.fixture
def studio(site, chromium):
    """A new, empty project from the preset. Demo accounts get their role in it when first used."""
    with Studio(site, chromium) as studio:
        yield studio
