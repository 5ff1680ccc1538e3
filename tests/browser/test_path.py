import json
import re

from playwright.sync_api import expect

from tests.browser.studio import Studio, check_screen, follow_menu, ready, saved
from tests.world import PASSAGE, question


def fill_editor(page, record):
    for suffix in ("", "_en"):
        page.locator(f'[name="question{suffix}"]').fill(record[f"question{suffix}"])
        for at, text in enumerate(record[f"options{suffix}"]):
            page.locator(f'[name="options{suffix}.{at}"]').fill(text)
    page.get_by_label(f"{'ABCD'[record['answer_index']]} is the right option").check()
    page.get_by_label("Type").select_option("rule")
    page.get_by_label("Aspect").select_option("attire")
    page.get_by_label("Dance", exact=True).fill(record["dance"])
    page.get_by_label("Difficulty").select_option(record["difficulty"])


def answer_by_keyboard(page, text):
    expect(page.locator("#blind")).to_be_visible()
    ready(page)
    shown = page.locator("#blind .option").all_inner_texts()
    page.keyboard.press(f"Digit{1 + next(at for at, option in enumerate(shown) if text in option)}")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_be_visible()
    ready(page)


def test_three_people_take_a_question_from_passage_to_export(studio):
    writer = studio.open("in-annotator-1")
    writer.get_by_role("link", name="Add a source").click()
    writer.get_by_label("Passage").fill(PASSAGE)
    writer.get_by_label("Kind of source").select_option("wikipedia")
    check_screen(writer, "source-new")
    writer.get_by_role("button", name="Add the source").click()
    writer.get_by_role("button", name="Yes: write a question").click()

    fill_editor(writer, question(options_en=["Manjira", "Ghungroo", "Manjira", "Damaru"]))
    writer.get_by_role("button", name="Send for review").click()
    expect(writer.locator('[data-slot="options_en.2"]')).to_contain_text("are the same")
    check_screen(writer, "editor-blocked")
    writer.locator('[name="options_en.2"]').fill("Khartal")
    saved(writer)
    writer.get_by_role("button", name="Send for review").click()
    expect(writer.get_by_text("Sent for review.")).to_be_visible()

    validator = studio.open("in-validator")
    with validator.expect_navigation():
        validator.get_by_role("button", name="Review the next question").click()
    assert PASSAGE not in validator.content()
    check_screen(validator, "review-blind")
    answer_by_keyboard(validator, "Ghungroo")
    expect(validator.get_by_text(PASSAGE)).to_be_visible()
    check_screen(validator, "review-verdict")
    for key in ("KeyD", "Tab", "Tab", "Tab", "Tab", "Space", "KeyN"):
        validator.keyboard.press(key)
    validator.keyboard.type("A Damaru is a drum: choose a closer rival.")
    validator.keyboard.press("Escape")
    validator.get_by_label("Options are unclear").focus()
    validator.keyboard.type("wrong as read")
    expect(validator.get_by_role("button", name="Reject")).not_to_be_focused()
    for key in ("Escape", "KeyC", "Enter"):
        validator.keyboard.press(key)
    expect(validator.get_by_text("Nothing from your country waits")).to_be_visible()

    writer.reload()
    writer.get_by_role("link", name="Revise a returned question").click()
    expect(writer.get_by_text("choose a closer rival")).to_be_visible()
    expect(writer.get_by_text("Options are unclear")).to_be_visible()
    writer.locator('[name="options.3"]').fill("पायल")
    writer.locator('[name="options_en.3"]').fill("Payal")
    ready(writer)
    writer.keyboard.press("Control+Enter")
    expect(writer.get_by_text("Sent for review.")).to_be_visible()

    validator.reload()
    ready(validator)
    with validator.expect_navigation():
        validator.keyboard.press("Enter")
    answer_by_keyboard(validator, "Payal")
    expect(validator.locator("ins").last).to_have_text("Payal")
    validator.keyboard.press("KeyA")
    expect(validator.get_by_text("Say why the key is right")).to_be_visible()
    expect(validator.get_by_label("Note for the author")).to_be_focused()
    ready(validator)
    validator.keyboard.type("The passage names ghungroo.")
    validator.keyboard.press("Escape")
    validator.keyboard.press("KeyA")
    expect(validator.get_by_text("Approved.")).to_be_visible()

    writer.goto(studio.url("items/"))
    writer.get_by_text("What do Kathak dancers tie").click()
    expect(writer.locator(".timeline li")).to_contain_text(
        ["started the draft", "sent it for review", "asked for changes", "sent it for review", "approved it"]
    )
    check_screen(writer, "item")

    admin = studio.open("demo-admin", "progress/")
    expect(
        admin.get_by_role("row", name=re.compile("India")).locator('[data-label="Approved"]')
    ).to_have_text("1")
    follow_menu(admin, "Manage", "Pay")
    expect(
        admin.locator("#earnings").get_by_role("row", name=re.compile("India annotator 1"))
    ).to_contain_text("$0.20")
    follow_menu(admin, "Publish", "Releases")
    admin.get_by_role("link", name="Export", exact=True).click()
    admin.get_by_role("button", name="Start the export").click()
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download").click()
    check_screen(admin, "exports")
    (record,) = map(json.loads, download.value.path().read_text().splitlines())
    assert (record["options_en"], record["answer"]) == (["Manjira", "Ghungroo", "Khartal", "Payal"], "B")
    assert (record["question"], record["source"]["passage"]) == (question()["question"], PASSAGE)


def test_the_first_visitor_sets_up_a_project_from_scratch(installation, chromium):
    link = re.search(r"http\S+/welcome/\S+", installation.serve())[0]
    installation.logins = {}
    with Studio(installation, chromium, "street-food") as studio:
        page = studio.visitor()
        page.goto(link)
        page.get_by_label("Username").fill("Admin")
        page.get_by_label("Choose a password").fill("password")
        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_text("too common")).to_be_visible()
        check_screen(page, "welcome")
        page.get_by_label("Choose a password").fill("tamarind and lime")
        page.get_by_role("button", name="Continue").click()

        page.get_by_label("Name", exact=True).fill("Street food")
        page.get_by_label("Start from").select_option("multiple_choice")
        page.get_by_role("button", name="Create project").click()
        page.get_by_role("link", name="Add a country").click()
        page.get_by_label("Country code").fill("ir")
        page.get_by_label("Language code").fill("fa")
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_role("cell", name="Right to left")).to_be_visible()

        page.get_by_role("link", name="Home").click()
        check_screen(page, "first-steps")
        page.get_by_role("link", name="Add an annotator").click()
        page.get_by_label("Username").fill("writer")
        page.get_by_label("Active at once").check()
        page.get_by_role("button", name="Add", exact=True).click()
        invitation = page.locator("#link").inner_text()
        check_screen(page, "link")

        writer = studio.visitor()
        writer.goto(f"{invitation}?language=en")
        writer.get_by_label("Choose a password").fill("saffron and rose")
        writer.get_by_role("button", name="Continue").click()
        writer.goto(studio.url("write/"))
        expect(writer.locator('[name="question"]')).to_have_attribute("dir", "rtl")

        for used in (link, invitation):
            assert writer.goto(used).status == 404
