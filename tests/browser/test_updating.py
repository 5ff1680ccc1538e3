"""A team's own columns, and an update by id. The text is model-written."""

from playwright.sync_api import expect

from tests.browser.studio import ADMIN, check_screen

FILE = """id,question,A,B,C,D,answer,Topic,Checked by
k1,Which bells do Kathak dancers wear?,Manjira,Ghungroo,Khartal,Damaru,B,Costume,second-reader
k2,ما الآلة التي تقود الإيقاع؟,الطبلة,العود,الناي,القانون,A,Music,first-reader
"""


def upload(studio, text, button):
    page = studio.open(ADMIN, "imports/")
    file = {"name": "team.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Files", exact=True).set_input_files(file)
    check_screen(page, "update-upload")
    page.get_by_role("button", name=button).click()
    return page


def test_a_tag_is_made_from_a_column_and_corrected_by_id(studio):
    page = upload(studio, FILE, "Upload")
    page.get_by_label("Country", exact=True).select_option(label="Egypt (Arabic)")
    page.get_by_label("Bring them in").select_option("approved")
    page.get_by_label("Topic").select_option("new_tag")
    check_screen(page, "own-columns")
    page.get_by_role("button", name="Check every row").click()
    page.get_by_role("button", name="Import 2 items").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()

    page = upload(studio, "id,Topic,answer\nk1,Ornaments,\nk2,,B\nk3,Music,\n", "Update items by id")
    page.get_by_label("Reason").fill("Agreed with the team.")
    check_screen(page, "update-mapping")
    page.get_by_role("button", name="See what would change").click()
    expect(page.get_by_text("No item has the id “k3”.")).to_be_visible()
    expect(page.locator(".changes").last).to_contain_text("Ornaments")
    check_screen(page, "update-preview")
    page.get_by_role("button", name="Update 2 items").click()
    expect(page.get_by_role("heading", name="Updated")).to_be_visible()
    (item,) = studio.api(ADMIN, "items/?state=approved&q=k1")["results"]
    assert (item["tags"], item["extra"]) == ({"topic": "Ornaments"}, {"Checked by": "second-reader"})
    page.locator(".rows a").last.click()
    expect(page.get_by_text("second-reader")).to_be_visible()
    check_screen(page, "item-with-extra-columns")
    page = studio.open(ADMIN, "new-release/")
    page.get_by_label("Checked by").check()
    check_screen(page, "release-with-extra-columns")
