from playwright.sync_api import expect

from tests.browser.studio import ADMIN, check_screen

# Model-written.
QUESTIONS = [
    ("IN-hi", "कथक नर्तक पैरों में क्या बाँधते हैं?", "What do Kathak dancers tie to thier ankles?", "Kathk"),
    ("EG-ar", "ماذا يحمل راقصو التحطيب؟", "What do Tahtib dancers hold in thier hands?", "Tahtib"),
]


def test_an_admin_amends_one_item_changes_all_that_match_and_merges_terms(studio):
    ids = []
    for locale, question, english, dance in QUESTIONS:
        options = {"options": ["1", "2", "3", "4"], "options_en": ["1", "2", "3", "4"], "answer": "A"}
        record = {"locale": locale, "question": question, "question_en": english, "dance": dance, **options}
        ids.append(studio.submitted(ADMIN, record)["id"])
    page = studio.open(ADMIN, f"/items/{ids[1]}/")
    page.get_by_role("link", name="Amend").click()
    page.get_by_label("Question · English").fill("What do Tahtib dancers never hold in thier hands?")
    page.get_by_label("Why is it amended?").fill("Proofread")
    page.get_by_role("button", name="Amend").click()
    expect(page.get_by_role("button", name="send it back to review")).to_be_visible()
    check_screen(page, "amend")
    page.get_by_label("Question · English").fill(QUESTIONS[1][2])
    page.get_by_label("Dance", exact=True).fill("Kathak")
    page.get_by_role("button", name="Amend").click()
    expect(page.locator("#history")).to_contain_text("amended it, without a new review")

    page.goto(studio.url("items/?state=in_review"))
    page.get_by_text("Filters", exact=True).click()
    check_screen(page, "item-filters")
    page.get_by_role("link", name="Change all that match").click()
    page.get_by_role("link", name="Search and replace").click()
    page.get_by_label("Find").fill("thier")
    page.get_by_label("Replace with").fill("their")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".changes ins")).to_have_text(["their", "their"])
    check_screen(page, "bulk-preview")
    page.get_by_label("Why?").fill("Spelling")
    page.get_by_role("button", name="Confirm for 2").click()
    expect(page.locator(".figures")).to_contain_text("Amended")
    check_screen(page, "bulk-outcome")
    assert studio.api(ADMIN, "items/?q=their&state=in_review")["count"] == 2

    page.goto(studio.url("settings/terms/"))
    page.get_by_role("row").filter(has_text="Kathk").get_by_role("link", name="Edit").click()
    page.get_by_role("link", name="Merge into another").click()
    page.get_by_label("Merge it into").select_option(label="Kathak")
    check_screen(page, "merge-term")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator(".figures")).to_contain_text("Amended")
    assert studio.api(ADMIN, "items/?dance=Kathak")["count"] == 2
