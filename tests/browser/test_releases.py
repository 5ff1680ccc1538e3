"""An admin freezes, downloads, publishes and compares releases, and takes a picture down."""

import json
import zipfile

from playwright.sync_api import expect

from tests.browser.studio import ADMIN, check_screen, ready
from tests.world import picture, question


def import_approved(studio, folder, locale, rows):
    path = folder / "rows.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    author = ("--project", studio.slug, "--author", ADMIN, "--locale", locale)
    studio.site.run("import_items", path, *author, "--state", "approved")


def test_a_release_from_freezing_to_takedown(studio, tmp_path):
    for name in ("a.png", "b.png"):
        (tmp_path / name).write_bytes(picture(name, (400, 300)).read())
    arabic = {"question": "ماذا يحمل راقص التحطيب؟", "options": ["سيفًا", "عصا", "دفًا", "شمعة"]}
    rows = [
        question(1),
        question(2, image="a.png", source={"licence": "CC0-1.0"}),
        question(3, image="b.png"),
    ]
    import_approved(studio, tmp_path, "IN-hi", rows)
    import_approved(studio, tmp_path, "EG-ar", [question(4, **arabic)])

    page = studio.open(ADMIN, "releases/")
    page.get_by_role("link", name="New release").click()
    expect(page.locator("#preview .figures")).to_contain_text("3")
    page.get_by_text("Show them").click()
    expect(page.locator("#preview details")).to_contain_text("Its picture has no licence")
    page.get_by_text("Release only some").click()
    check_screen(page, "release-new")
    page.get_by_label("India (Hindi)").check()
    expect(page.locator("#preview .figures")).to_contain_text("2")
    page.get_by_label("Name", exact=True).fill("v1.0")
    page.get_by_label("Also make a public variant").check()
    ready(page)
    with page.expect_navigation():
        page.get_by_label("Name", exact=True).press("Enter")
    assert studio.api(ADMIN, "releases/")["count"] == 0
    page.get_by_role("button", name="Freeze the release").click()
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("link", name="Download With every key").click(timeout=60_000)
    with zipfile.ZipFile(download.value.path()) as archive:
        released = [json.loads(line) for line in archive.open(f"{studio.slug}-v1.0/items.jsonl")]
    assert [item["modality"] for item in released] == ["text", "image"]

    page.get_by_role("button", name="Publish").click()
    page.get_by_text("Report a defect").click()
    page.get_by_label("The item's id").fill(released[0]["id"])
    page.get_by_label("The author's answer is wrong").check()
    page.get_by_role("button", name="List the erratum").click()
    page.get_by_text("Report a defect").click()
    check_screen(page, "release")
    visitor = studio.visitor()
    visitor.goto(studio.url(page.get_by_role("link", name="its public page").get_attribute("href")))
    expect(visitor.get_by_role("link", name="Download")).to_have_count(1)
    expect(visitor.get_by_text("The author's answer is wrong")).to_be_visible()

    page.get_by_role("link", name="Withdraw").click()
    page.get_by_label("Reason").fill("The id was mistyped.")
    check_screen(page, "erratum-withdraw")
    page.get_by_role("button", name="Withdraw the erratum").click()
    expect(page.get_by_text("Withdrawn", exact=True)).to_be_visible()

    studio.api(ADMIN, "releases/", {"name": "v2.0", "description": "With Egypt."})
    page.goto(studio.url("compare-releases/"))
    expect(page.get_by_role("link", name=arabic["question"])).to_have_attribute("dir", "rtl")
    check_screen(page, "release-compare")

    page.get_by_role("link", name="Takedowns").click()
    page.get_by_label("Id of the item").fill(released[1]["id"])
    page.get_by_label("Legal reason").fill("The photographer gave no permission.")
    page.get_by_role("button", name="See what will go").click()
    expect(page.get_by_text("v1.0, v2.0")).to_be_visible()
    check_screen(page, "takedown-confirm")
    page.get_by_role("button", name="Take it down for good").click()
    check_screen(page, "takedowns")
    page.goto(studio.url("releases/"))
    check_screen(page, "releases")
    visitor.reload()
    expect(visitor.get_by_text("A picture was taken down")).to_be_visible()
    check_screen(visitor, "release-public")
