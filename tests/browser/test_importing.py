import openpyxl
from playwright.sync_api import expect

from tests import needs
from tests.browser.studio import ADMIN, check_screen
from tests.files.making import HEADER, TABLE, workbook


def upload(studio, *names):
    page = studio.open(ADMIN, "imports/")
    page.get_by_label("Files", exact=True).set_input_files(
        [needs.data_file(f"cases/{name}") for name in names]
    )
    page.get_by_role("button", name="Upload").click()
    return page


def test_a_team_s_workbooks_are_previewed_checked_imported_completed_and_undone(studio, tmp_path):
    page = upload(studio, "India_HBQ.xlsx", "India_IBQ.xlsx")
    expect(page.locator(".preview-row").first).to_contain_text("Which bells do Kathak dancers wear?")
    expect(page.get_by_label("Dance").first).to_have_value("Kathak")
    expect(page.get_by_label("Sheet's country").first).to_have_value("IN")
    expect(page.locator(".preview-row .tags").first).to_contain_text("History")
    page.get_by_label("Dance").first.fill("Kathak (Lucknow)")
    page.get_by_label("Bring them in").select_option("in_review")
    check_screen(page, "import-mapping")
    page.get_by_role("button", name="Check every row").click()
    expect(page.get_by_role("list").get_by_text("The answers differ")).to_be_visible()
    check_screen(page, "import-findings")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the findings").click()
    download.value.save_as(tmp_path / "findings.xlsx")
    assert "answer-mismatch" in [
        cell.value for cell in openpyxl.load_workbook(tmp_path / "findings.xlsx").active["E"]
    ]
    assert studio.api(ADMIN, "items/")["count"] == 0

    page.get_by_role("button", name="Import 7 items").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()
    assert studio.api(ADMIN, "items/?state=in_review")["results"][0]["dance"] == "Kathak (Lucknow)"
    check_screen(page, "import-done")
    page.get_by_label("Missing pictures").set_input_files(needs.data_file("public/images/Kathakali-1.jpg"))
    page.get_by_role("button", name="Upload the pictures").click()
    expect(page.get_by_label("Missing pictures")).to_have_count(0)
    assert all(item["image_url"] for item in studio.api(ADMIN, "items/?modality=image")["results"])

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo the import").click()
    expect(page.get_by_role("heading", name="This import was undone")).to_be_visible()
    assert studio.api(ADMIN, "items/?state=withdrawn")["count"] == 7


def test_ambiguous_keys_are_asked_about_and_a_one_language_import_can_go_to_translation(studio):
    page = upload(studio, "keys_ambiguous.csv")
    page.get_by_label("Country", exact=True).select_option(label="Thailand (Thai)")
    page.get_by_label("A file in one language").select_option("en")
    page.get_by_role("button", name="Check every row").click()
    expect(page.get_by_text("needs your answer")).to_be_visible()
    page.get_by_label("Answers given as numbers").select_option("1")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.locator(".option.right").first).to_contain_text("Thailand")
    page.get_by_role("button", name="Check every row").click()
    page.get_by_role("button", name="Import 3 items").click()
    page.get_by_role("link", name="See the items").click()
    page.get_by_label("All on this page").check()
    page.get_by_label("With the ticked rows").select_option("translate")
    page.get_by_role("button", name="Do it").click()
    expect(page.locator(".rows .state")).to_have_text(["In translation"] * 3)


def test_paired_language_sheets_and_a_list_s_outcome(studio, tmp_path):
    arabic = [
        HEADER,
        *(
            [f"أين تُؤدّى الرقصة {number}؟", "مصر", "الهند", "اليابان", "الصين", row[5]]
            for number, row in enumerate(TABLE[1:])
        ),
    ]
    page = studio.open(ADMIN, "imports/")
    files = page.get_by_label("Files", exact=True)
    files.set_input_files(workbook(tmp_path / "Egypt.xlsx", {"English": TABLE, "العربية": arabic}))
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("each item has both languages")).to_be_visible()
    expect(page.locator(".preview-row").first).to_be_visible()
    expect(page.locator(".preview-row .stem").nth(1)).to_have_text(TABLE[1][0])
    check_screen(page, "import-paired-sheets")

    terms = "english,native,country,added by\nankle bells,घुँघरू,India,me\ndrum,طبلة,Atlantis,me\n"
    (tmp_path / "terms.csv").write_text(terms, encoding="utf-8")
    page.goto(studio.url("imports/lists/?what=glossary"))
    files.set_input_files(tmp_path / "terms.csv")
    page.locator("form button.primary").click()
    expect(page.get_by_text("“Atlantis” is not one of")).to_be_visible()
    expect(page.locator(".figures strong")).to_have_text(["1", "0", "0", "1"])
    check_screen(page, "import-list-preview")
    page.get_by_role("button", name="Make these changes").click()
    page.get_by_role("link", name="See the list").click()
    expect(page.get_by_text("घुँघरू")).to_be_visible()
