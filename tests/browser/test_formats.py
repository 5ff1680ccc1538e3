from playwright.sync_api import expect

from tests.browser.studio import ADMIN, PHONE, check_screen, saved
from tests.browser.test_editor import WRITER, box, ready, stored
from tests.world import long_answer, short_answer

TAGS = {"question_type": "rule", "aspect": "attire", "dance": "Kathak", "difficulty": "easy"}


def choose(page, label):
    page.get_by_role("radio", name=label, exact=True).check()


def test_an_admin_allows_the_formats_and_an_author_writes_each_on_a_phone(studio):
    settings = studio.open(ADMIN, "settings/", viewport=PHONE)
    for label in ("True or false", "Short answer", "Long answer"):
        settings.get_by_role("checkbox", name=label).check()
    for label, share in (("Multiple choice", "50"), ("Short answer", "50")):
        settings.get_by_role("spinbutton", name=label).fill(share)
    settings.get_by_label("Fewest options").fill("2")
    settings.get_by_role("button", name="Save").click()
    expect(settings.get_by_text("The settings are saved.")).to_be_visible()
    check_screen(settings, "formats-settings")

    page = ready(studio.open(WRITER, "write/", viewport=PHONE))
    expect(page.locator(".needs")).to_contain_text("Short answer: 0 of")
    box(page, "question_en").fill(short_answer()["question_en"])
    box(page, "options_en.0").fill("Manjira")
    choose(page, "True or false")
    choose(page, "False")
    saved(page)
    (item,) = stored(studio)
    assert (item["format"], item["options_en"], item["answer"]) == ("true_false", ["True", "False"], "B")
    check_screen(page, "formats-true-false")

    choose(page, "Multiple choice")
    expect(box(page, "options_en.0")).to_have_value("Manjira")
    choose(page, "Long answer")
    box(page, "reference_en").fill(long_answer()["reference_en"])
    saved(page)
    check_screen(page, "formats-long-answer")

    choose(page, "Short answer")
    box(page, "question_en").press("Enter")
    page.keyboard.type("Ghungroo\nAnkle bells\n")
    box(page, "question").fill(short_answer()["question"])
    for axis, code in TAGS.items():
        tag = box(page, f"tag.{axis}")
        tag.fill(code) if axis == "dance" else tag.select_option(code)
    saved(page)
    page.reload()
    ready(page).locator("button[value=send]").click()
    expect(page.locator("#notes-accepted")).to_contain_text("Give at least one accepted answer.")
    check_screen(page, "formats-short-answer")
    box(page, "accepted").fill("घुँघरू")
    page.locator("button[value=send]").click()
    expect(page.get_by_text("Sent for review.")).to_be_visible()
    (item,) = stored(studio)
    assert (item["accepted_en"], item["options_en"]) == (["Ghungroo", "Ankle bells"], None)
    assert "reference_en" not in item
    page.goto(studio.url(f"/items/{item['id']}/"))
    expect(page.locator(".norms")).to_contain_text("Ankle bells")
    check_screen(page, "formats-item")
