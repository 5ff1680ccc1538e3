from playwright.sync_api import expect

from tests.browser.studio import ADMIN, check_screen
from tests.installation import wait_for
from tests.world import question


def test_an_admin_sees_why_a_job_failed_and_retries_it(studio, site):
    studio.api(ADMIN, "items/", question(locale="IN-hi"))
    # A folder in the file's place makes the write fail.
    first = studio.api(ADMIN, "exports/", {"format": "jsonl", "state": "all"})
    (site.folder / "media" / "exports" / f"{first['id'] + 1}.csv").mkdir(parents=True)
    job = studio.api(ADMIN, "exports/", {"format": "csv", "state": "all"})
    wait_for(lambda: site.call(ADMIN, f"jobs/{job['id']}/")["state"] == "failed")

    page = studio.open(ADMIN, "settings/jobs/")
    expect(page.get_by_text("could not read or write a file")).to_be_visible()
    expect(page.get_by_text("1 alive")).to_have_count(3)
    check_screen(page, "jobs")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".job-row").first).to_contain_text("Done")
    expect(page.get_by_role("button", name="Retry")).to_have_count(0)
