from playwright.sync_api import expect

from tests.browser.studio import ADMIN, check_screen
from tests.installation import wait_for
from tests.world import question


def test_an_admin_sees_why_a_job_failed_and_retries_it(studio, site):
    item = studio.submitted("in-annotator-1", question())
    job = studio.api(ADMIN, "exports/", {"format": "csv", "state": "all"})
    wait_for(lambda: site.call(ADMIN, f"jobs/{job['id']}/")["state"] == "done")
    studio.api(ADMIN, "takedowns/", {"kind": "question", "target": item["id"], "reason": "A court order."})
    wait_for(lambda: all(each["finished_at"] for each in studio.api(ADMIN, "jobs/")["results"]))

    page = studio.open(ADMIN, "settings/jobs/")
    expect(page.get_by_text("A takedown deleted this export")).to_be_visible()
    expect(page.get_by_text("1 alive")).to_have_count(3)
    check_screen(page, "jobs")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator(".job-row").first).to_contain_text("Done")
    expect(page.get_by_role("button", name="Retry")).to_have_count(0)
