"""The editor on a line that drops, and on a phone that several people share."""

from playwright.sync_api import expect

from tests.browser.studio import PHONE, check_screen, saved
from tests.browser.test_editor import WRITER, block_saves, box, editing, ready, status_is, stored
from tests.browser.test_path import fill_editor
from tests.world import question

NEXT = "in-annotator-2"


def test_a_question_written_and_sent_offline_goes_on_reconnecting_with_its_first_language(studio):
    page = ready(studio.open(WRITER, "write/", viewport=PHONE))
    page.context.set_offline(True)
    fill_editor(page, question())
    page.get_by_role("button", name="Send for review").click()
    status_is(page, "waiting")
    check_screen(page, "editor-waiting")
    page.context.set_offline(False)
    expect(page.get_by_text("Sent for review.")).to_be_visible()
    assert [
        (item["state"], item["origin"], item["origin_en"], item["findings"]) for item in stored(studio)
    ] == [("in_review", "original", "human_translation", [])]


def test_typing_on_calls_off_a_waiting_send_and_the_bar_says_so(studio):
    page = editing(studio, question(aspect="attire"))
    page.context.set_offline(True)
    page.get_by_role("button", name="Send for review").click()
    status_is(page, "waiting")
    box(page, "options.2").fill("ढोल")
    page.context.set_offline(False)
    status_is(page, "unsent")
    expect(page.locator('[data-slot="options_en.2"] ins')).to_have_text("ढोल")
    assert [item["state"] for item in stored(studio)] == ["draft"]


def test_edits_made_offline_mark_the_other_language_as_they_would_have_online(studio):
    page = ready(studio.open(WRITER, "write/", viewport=PHONE))
    block_saves(page)
    fill_editor(page, question())
    box(page, "question_en").fill("What do Kathak dancers NOT tie to their ankles?")
    box(page, "options.2").fill("ढोल")
    box(page, "options_en.2").fill("Dhol")
    # From here on, as an iPhone whose boxes do not grow by themselves.
    page.add_init_script("CSS.supports = () => false")
    page.reload()
    option = box(ready(page), "options.2")
    option.evaluate("box => box.style.fieldSizing = 'fixed'")
    option.fill("ढोलक " * 30)
    assert option.evaluate("box => box.scrollHeight - box.clientHeight") <= 1
    option.fill("ढोलक")
    page.unroute_all()
    saved(page)
    [item] = stored(studio)
    marked = [finding["field"] for finding in item["findings"] if finding["code"] == "needs-a-look"]
    assert (marked, item["options"][2], item["origin"]) == (["question", "options_en.2"], "ढोलक", "original")


def test_the_next_person_on_a_shared_phone_gets_neither_the_question_nor_its_address(studio):
    page = ready(studio.open(WRITER, "write/", viewport=PHONE))
    address = page.url
    page.context.clear_cookies(name="sessionid")
    box(page, "question_en").fill("Which bells?")
    expect(page.get_by_text("You have been signed out.")).to_be_in_viewport()
    expect(page.get_by_role("link", name="Sign in and come back")).to_be_in_viewport()
    studio.join(NEXT)
    other = page.context.new_page()
    other.goto(address)
    studio.sign_in(other, NEXT)
    expect(other).not_to_have_url(address)
    box(page, "question_en").fill("Which bells are tied?")
    expect(page.get_by_text("Someone else is signed in")).to_be_in_viewport()
    check_screen(page, "editor-signed-out")
    assert stored(studio, NEXT) == []
    page.get_by_role("link", name="Sign in and come back").click()
    studio.sign_in(page, WRITER)
    saved(page)
    assert [item["question_en"] for item in stored(studio)] == ["Which bells are tied?"]


def test_a_source_is_added_from_a_draft_and_the_second_of_two_equal_words_is_marked(studio):
    page = editing(studio, question(), viewport=PHONE)
    page.get_by_text("Choose a source").click()
    page.get_by_role("button", name="Add a source").click()
    page.get_by_label("Passage").fill("🔔 Bells (small) are sold.\nBells (small) are tied on.")
    page.get_by_label("Kind of source").select_option("wikipedia")
    page.get_by_role("button", name="Add the source").click()
    expect(box(ready(page), "options_en.1")).to_have_value("Ghungroo")
    page.locator("#passage").evaluate(
        "p => getSelection().setBaseAndExtent(p.firstChild, 26, p.firstChild, 40)"
    )
    page.get_by_role("button", name="Mark as evidence").click()
    saved(page)
    expected = "🔔 Bells (small) are sold.\n<mark>Bells (small)</mark> are tied on."
    assert page.locator("#passage").inner_html() == expected
    page.get_by_role("link", name="History and more").click()
    expect(page.get_by_role("heading", name="History")).to_be_visible()
    assert page.locator("#passage").inner_html() == expected
