"""No screen takes a decision from a gesture that began on the one before."""

from playwright.sync_api import expect

from tests.browser.hand import Hand
from tests.browser.studio import PHONE, ready
from tests.browser.test_path import fill_editor
from tests.browser.test_quality import ANALYST, validate
from tests.world import question

WRITER, VALIDATOR = "in-annotator-1", "in-validator"


def reviewing(studio, user, path):
    hand = Hand(studio.open(user, path, viewport=PHONE, has_touch=True))
    with hand.page.expect_navigation():
        hand.page.locator("#main button.primary").click()
    return hand


def choose_the_key(page):
    page.locator(".option", has_text="Ghungroo").get_by_role("radio").check()


def states(studio):
    return sorted(item["state"] for item in studio.api(WRITER, "items/")["results"])


def test_a_validator_s_double_tap_or_held_key_decides_once(studio):
    for number in range(3):
        studio.submitted(WRITER, question(number))
    hand = reviewing(studio, VALIDATOR, "review/validation/")
    page = hand.page
    choose_the_key(page)
    hand.double("Confirm my answer", "Approve", gap=250)
    page.get_by_label("Off topic").check()
    hand.double("Reject", "Skip", gap=400)
    choose_the_key(page)
    hand.double("Confirm my answer", "Approve", gap=400, touch=False)

    page.get_by_label("Off topic").check()
    page.get_by_role("button", name="Reject").focus()
    page.keyboard.down("Enter")
    expect(page.locator("#blind")).to_be_visible()
    ready(page)
    sent = len(hand.posts)
    # The browser itself would press a button that has the focus.
    page.get_by_role("button", name="Skip").focus()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    choose_the_key(page)
    assert len(hand.posts) == sent
    assert states(studio) == ["in_review", "rejected", "rejected"]
    page.get_by_role("button", name="Confirm my answer").tap()
    page.get_by_role("button", name="Approve").tap()
    expect(page.get_by_text("Approved.")).to_be_visible()


def test_an_analyst_s_double_tap_decides_once(studio):
    items = [studio.submitted(WRITER, question(number))["id"] for number in range(3)]
    for item in items[1:]:
        studio.site.call(WRITER, f"items/{item}/flag/", {"reason": "It names a rite."})
    validate(studio, VALIDATOR, "reject", note="No.")
    studio.site.call(WRITER, f"items/{items[0]}/appeal/", {"reason": "The source says so."})
    hand = reviewing(studio, ANALYST, "review/adjudication/")
    choose_the_key(hand.page)
    hand.double("Confirm my answer", "Approve", gap=300)
    assert states(studio) == ["in_review"] * 3
    hand = reviewing(studio, ANALYST, "review/sensitivity/")
    hand.double("Clear it", "Clear it", gap=400)
    expect(hand.page.locator("#concerns")).to_be_visible()


def test_a_double_tap_in_a_spot_check_checks_nothing_unread(studio):
    for number in range(2):
        studio.submitted(WRITER, question(number))
        validate(studio, VALIDATOR, "approve")
    studio.api(ANALYST, "samples/", {"max_rate": 0.05})
    hand = reviewing(studio, ANALYST, "review/spot_check/")
    choose_the_key(hand.page)
    hand.double("Confirm my answer", "It is sound", gap=250)
    hand.double("It is sound", "Skip", gap=400)


def test_a_double_tap_on_send_does_not_send_the_next_question(studio):
    hand = Hand(studio.open(WRITER, "write/", viewport=PHONE, has_touch=True))
    fill_editor(hand.page, question())
    hand.double("Send and write another", "Send for review", gap=400)
    assert states(studio) == ["in_review"]


def test_a_fix_s_key_and_the_difficulty_come_back_after_a_reload(studio):
    item = studio.submitted(WRITER, question())["id"]
    page = reviewing(studio, VALIDATOR, "review/validation/").page
    choose_the_key(page)
    page.get_by_role("button", name="Confirm my answer").click()
    page.get_by_text("Propose a small fix").click()
    page.get_by_label("Option D · English").fill("Payal")
    page.get_by_label("The option that is right").select_option("D")
    page.get_by_label("Difficulty").select_option("hard")
    page.reload()
    expect(page.get_by_label("Option D · English")).to_be_visible()
    page.get_by_role("button", name="Ask for changes").click()
    expect(page.get_by_text("Changes requested.")).to_be_visible()
    fixed = studio.site.call(WRITER, f"items/{item}/accept-fix/", {})
    assert (fixed["options_en"][3], fixed["answer"], fixed["difficulty"]) == ("Payal", "D", "hard")
