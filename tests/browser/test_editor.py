"""Nothing typed is ever lost, and the editor's tools do what they say."""

import base64
import re

import pytest
from playwright.sync_api import expect

from tests.browser.studio import ADMIN, PHONE, check_screen, saved
from tests.browser.test_path import fill_editor
from tests.world import PASSAGE, picture, question

WRITER = "in-annotator-1"


def box(page, name):
    return page.locator(f'[name="{name}"]')


def ready(page):
    expect(page.locator("#editor[data-ready]")).to_be_visible()
    return page


def status_is(page, state):
    expect(page.locator("#status")).to_have_attribute("data-state", state)


def stored(studio, user=WRITER):
    return studio.api(user, "items/")["results"]


def editing(studio, record, user=WRITER, **options):
    return ready(studio.open(user, f"write/{studio.api(user, 'items/', record)['id']}/", **options))


def block_saves(page):
    page.route(
        "**/write/**", lambda route: route.abort() if route.request.method == "POST" else route.fallback()
    )


@pytest.fixture
def page(studio):
    return ready(studio.open(WRITER, "write/"))


def test_a_reload_in_mid_sentence_keeps_what_the_server_never_got(studio, page):
    box(page, "question_en").fill("Which bells")
    saved(page)
    block_saves(page)
    box(page, "question_en").press_sequentially(" do Kath")
    page.reload()
    expect(box(page, "question_en")).to_have_value("Which bells do Kath")
    page.unroute_all()
    saved(page)
    assert [item["question_en"] for item in stored(studio)] == ["Which bells do Kath"]


def test_typing_offline_is_saved_on_coming_back(studio, page):
    page.context.set_offline(True)
    box(page, "question").fill("कौन सी घंटियाँ?")
    status_is(page, "offline")
    box(page, "options.0").fill("घुँघरू")
    page.context.set_offline(False)
    saved(page)
    assert [(item["question"], item["options"][0]) for item in stored(studio)] == [("कौन सी घंटियाँ?", "घुँघरू")]


def test_a_draft_that_never_reached_the_server_is_offered_on_the_home_page(studio, page):
    # Without `fetch`, not even the last save of a closing page gets out.
    page.evaluate("() => { window.fetch = () => Promise.reject(); }")
    box(page, "question_en").fill("Written in a tunnel")
    page.goto(studio.url())
    page.locator("#on-device").get_by_role("link", name="Written in a tunnel").click()
    saved(page)
    assert [item["question_en"] for item in stored(studio)] == ["Written in a tunnel"]


def test_a_lost_reply_is_not_taken_for_a_conflict(studio, page):
    page.route("**/write/**", lambda route: (route.fetch(), route.abort()), times=1)
    box(page, "question_en").fill("First")
    status_is(page, "offline")
    box(page, "question_en").fill("First, then more")
    saved(page)
    assert [item["question_en"] for item in stored(studio)] == ["First, then more"]


def test_sending_after_the_login_has_expired_loses_nothing(studio, page):
    page.context.clear_cookies(name="sessionid")
    fill_editor(page, question())
    page.get_by_role("button", name="Send for review").click()
    page.get_by_role("link", name="Sign in and come back").click()
    studio.sign_in(page, WRITER)
    expect(box(ready(page), "options_en.1")).to_have_value("Ghungroo")
    page.get_by_role("button", name="Send for review").click()
    expect(page.get_by_text("Sent for review.")).to_be_visible()
    assert [(item["state"], item["answer"], item["dance"]) for item in stored(studio)] == [
        ("in_review", "B", "Kathak")
    ]


@pytest.mark.parametrize(
    ("button", "kept"), [("Keep this one", "Second tab?"), ("Use the other one", "First tab?")]
)
def test_an_edit_in_two_tabs_is_shown_as_a_conflict(studio, button, kept):
    first = editing(studio, question())
    second = first.context.new_page()
    second.goto(first.url)
    box(first, "question_en").fill("First tab?")
    saved(first)
    box(ready(second), "question_en").fill("Second tab?")
    expect(second.locator("#conflict tbody td")).to_have_text(["Second tab?", "First tab?"])
    assert stored(studio)[0]["question_en"] == "First tab?"
    if kept == "First tab?":
        check_screen(second, "editor-conflict")
        second.reload()
    second.get_by_role("button", name=button).click()
    saved(second)
    assert (box(second, "question_en").input_value(), stored(studio)[0]["question_en"]) == (kept, kept)


def test_a_double_click_sends_once(studio, page):
    fill_editor(page, question())
    page.get_by_role("button", name="Send for review").dblclick()
    expect(page.get_by_text("Sent for review.")).to_have_count(1)
    (item,) = stored(studio)
    history = studio.site.call(WRITER, f"items/{item['id']}/history/")["results"]
    assert [entry["verb"] for entry in history] == ["created", "submitted"]


def test_enter_hotkeys_and_autosave_leave_a_word_being_composed_alone(studio):
    page = editing(studio, question(question="", options=[]), "jp-annotator-1")
    keyboard = page.context.new_cdp_session(page)
    box(page, "question").focus()
    keyboard.send("Input.imeSetComposition", {"text": "おどり", "selectionStart": 3, "selectionEnd": 3})
    for modifiers in (0, 2):
        enter = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229, "modifiers": modifiers}
        keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **enter})
    saved(page)
    expect(box(page, "question")).to_be_focused()
    keyboard.send("Input.insertText", {"text": "踊り"})
    saved(page)
    assert [(item["question"], item["state"]) for item in stored(studio, "jp-annotator-1")] == [
        ("踊り", "draft")
    ]
    page.keyboard.press("Enter")
    expect(box(page, "options.0")).to_be_focused()


LEFT_EDGES = """(element, words) => words.map((word) => {
    const text = element.firstChild, range = new Range(), at = text.data.indexOf(word);
    range.setStart(text, at);
    range.setEnd(text, at + word.length);
    return range.getBoundingClientRect().left;
})"""


def test_arabic_with_a_latin_word_and_a_year_reads_from_the_right(studio):
    # It starts with the Latin word, which a guessed direction would put on the left.
    words = ["UNESCO", "سجلت", "2016", "ماذا"]
    page = editing(studio, question(question="UNESCO سجلت عام 2016 ماذا؟"), "eg-annotator-1")
    expect(box(page, "question")).to_have_css("direction", "rtl")
    expect(box(page, "question_en")).to_have_css("direction", "ltr")
    studio.site.call("eg-annotator-1", f"items/{stored(studio, 'eg-annotator-1')[0]['id']}/submit/", {})
    page.goto(studio.url("items/"))
    validator = studio.open("eg-validator")
    validator.get_by_role("button", name="Review the next question").click()
    for shown in (page, validator):
        edges = shown.get_by_text("UNESCO").evaluate(LEFT_EDGES, words)
        assert edges == sorted(edges, reverse=True)


def test_reordering_moves_both_languages_and_the_key(studio):
    page = editing(studio, question(), viewport=PHONE, has_touch=True)
    page.get_by_label("Move option B down").tap()
    saved(page)
    (item,) = stored(studio)
    assert (item["options"][2], item["options_en"][2], item["answer"], item["findings"]) == (
        "घुँघरू",
        "Ghungroo",
        "C",
        [],
    )


def test_either_language_can_come_first_and_the_choice_is_remembered(page):
    page.get_by_role("button", name="Swap").click()
    page.reload()
    expect(ready(page).locator("textarea").first).to_have_attribute("name", "question_en")


def test_evidence_glossary_and_writing_another_from_the_same_source(studio):
    studio.api(ADMIN, "glossary/", {"locale": "IN-hi", "english": "ghungroo", "native": "घुँघरू"})
    source = studio.api(WRITER, "sources/", {"locale": "IN-hi", "passage": PASSAGE})
    page = ready(studio.open(WRITER, f"write/?source={source['id']}"))
    expect(page.get_by_text(re.compile(r", with(out)? images: 0 of \d+")).first).to_be_visible()
    fill_editor(page, question(options=["मंजीरा", "", "खड़ताल", "डमरू"]))
    page.get_by_text("An example of “Rule”").click()
    box(page, "options.1").focus()
    page.get_by_role("button", name="ghungroo = घुँघरू").click()
    page.locator("#passage").evaluate(
        "p => getSelection().setBaseAndExtent(p.firstChild, 15, p.firstChild, 27)"
    )
    page.get_by_role("button", name="Mark as evidence").click()
    expect(page.locator("#passage mark")).to_have_text("tie ghungroo")
    page.get_by_role("button", name="Send and write another").click()
    expect(page.get_by_text("Sent for review.")).to_be_visible()
    expect(page.get_by_label("Dance", exact=True)).to_have_value("Kathak")
    expect(box(page, "question")).to_have_value("")
    expect(page.locator("#passage")).to_have_text(PASSAGE)
    assert [(item["evidence"], item["options"][1]) for item in stored(studio)] == [("tie ghungroo", "घुँघरू")]


def test_a_warning_appears_while_typing_and_an_edit_marks_the_other_language(studio):
    page = editing(studio, question())
    box(page, "question_en").fill("What did Kathak dancers tie to their ankles in 1857?")
    expect(page.locator('[data-code="number-mismatch"]')).to_contain_text("1857")
    expect(page.locator('[data-slot="question"] ins').first).to_have_text("did")
    page.get_by_text("It is fine as it is").click()
    page.get_by_label("Why it is fine").press_sequentially("The year is implied.", delay=60)
    check_screen(page, "editor-warnings")
    page.get_by_role("button", name="They still say the same").click()
    expect(page.locator('[data-code="needs-a-look"]')).to_have_count(0)
    assert [(f["code"], f["reason"]) for f in stored(studio)[0]["findings"]] == [
        ("number-mismatch", "The year is implied.")
    ]


def test_one_language_is_handed_over_and_translated(studio):
    page = editing(studio, question(question="", options=[], aspect="attire"))
    page.get_by_role("button", name="Send for translation").click()
    expect(page.get_by_text("Sent for translation.")).to_be_visible()
    translator = studio.open("in-annotator-2")
    translator.get_by_role("button", name="Translate a question").click()
    expect(ready(translator).locator("textarea").first).to_have_value(question()["question_en"])
    check_screen(translator, "editor-translating")
    box(translator, "question").focus()
    for text in (question()["question"], *question()["options"]):
        translator.keyboard.insert_text(text)
        translator.keyboard.press("Enter")
    translator.get_by_role("button", name="Send for review").click()
    expect(translator.get_by_text("Sent for review.")).to_be_visible()
    assert [(item["options"], item["origin"]) for item in stored(studio)] == [
        (question()["options"], "human_translation")
    ]


DELIVER = """([kind, data]) => {
    const transfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    transfer.items.add(new File([bytes], "a.png", { type: "image/png" }));
    const options = { bubbles: true, cancelable: true, dataTransfer: transfer, clipboardData: transfer };
    document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""


def test_a_picture_comes_by_picker_drop_paste_or_camera_and_a_repeat_is_recognised(studio):
    page = studio.open(WRITER, "sources/")
    for place, way in enumerate(["picker", "drop", "paste", "camera"]):
        page.goto(studio.url("sources/new/"))
        content = picture(size=(400 - 40 * place, 300 - 30 * place)).getvalue()
        if way in ("drop", "paste"):
            page.evaluate(DELIVER, [way, base64.b64encode(content).decode()])
        else:
            field = page.locator("[name=image]" if way == "picker" else "[capture]")
            field.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": content})
        expect(page.get_by_alt_text("The picture that you chose")).to_be_visible()
        page.get_by_label("Kind of source").select_option("dance_blog")
        page.get_by_role("button", name="Add the source").click()
        expect(page.get_by_text("Is it relevant")).to_be_visible()
        expect(page.get_by_text("already a source here")).to_have_count(int(place > 0))
    page.locator("[data-zoom]").click()
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 280)


def test_a_pasted_passage_survives_an_expired_login_and_is_forgotten_once_stored(studio):
    page = studio.open(WRITER, "sources/new/")
    page.get_by_label("Passage").fill(PASSAGE)
    for expired in (True, False):
        page.get_by_label("Kind of source").select_option("wikipedia")
        if expired:
            page.context.clear_cookies(name="sessionid")
        page.get_by_role("button", name="Add the source").click()
        if expired:
            studio.sign_in(page, WRITER)
            expect(page.get_by_label("Passage")).to_have_value(PASSAGE)
    expect(page.get_by_text("Is it relevant")).to_be_visible()
    page.wait_for_load_state()
    page.goto(studio.url("sources/new/"))
    expect(page.get_by_label("Passage")).to_have_value("")


def test_nothing_can_be_typed_and_left_behind_while_a_question_is_being_sent(studio):
    page, held = editing(studio, question(aspect="attire")), []
    page.route("**/write/**", lambda route: held.append(route), times=1)
    box(page, "options_en.0").focus()
    page.keyboard.press("Control+Enter")
    status_is(page, "sending")
    page.keyboard.type("late")
    expect(box(page, "options_en.0")).to_have_value("Manjira")
    held[0].continue_()
    expect(page.get_by_text("Sent for review.")).to_be_visible()


def test_text_typed_after_another_tab_sent_the_question_can_still_be_read(studio):
    page = editing(studio, question())
    studio.site.call(WRITER, f"items/{stored(studio)[0]['id']}/submit/", {})
    box(page, "question_en").fill("A better wording?")
    status_is(page, "kept")
    page.reload()
    expect(page.locator("#left-over")).to_contain_text("A better wording?")
    check_screen(page, "editor-closed")
    page.get_by_role("button", name="Discard it").click()
    page.goto(studio.url())
    expect(page.locator("#on-device")).to_be_hidden()


def test_a_source_can_be_attached_to_what_is_already_typed(studio):
    studio.api(WRITER, "sources/", {"locale": "IN-hi", "passage": PASSAGE})
    page = ready(studio.open(WRITER, "write/"))
    box(page, "question_en").fill("Which bells?")
    page.get_by_text("Choose a source").click()
    page.get_by_role("button", name="Use this one").click()
    expect(page.locator("#passage")).to_have_text(PASSAGE)
    expect(box(page, "question_en")).to_have_value("Which bells?")
