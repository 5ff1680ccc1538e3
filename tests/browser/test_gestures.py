"""No screen takes a decision from a gesture that began on the one before."""

import time

from playwright.sync_api import expect

from tests.browser.studio import PHONE, ready
from tests.browser.test_path import fill_editor
from tests.browser.test_quality import ANALYST, validate
from tests.world import question

WRITER, VALIDATOR = "in-annotator-1", "in-validator"
NOTE_ARRIVAL = """
  const note = () => (window.arrivedAt = Date.now());
  addEventListener("htmx:afterSwap", note);
  document.addEventListener("readystatechange", note, { once: true });
"""


class Hand:
    """Taps or clicks, and counts what the page sends."""

    def __init__(self, page):
        self.page, self.posts = page, []
        self.input = page.context.new_cdp_session(page)
        page.add_init_script(NOTE_ARRIVAL)
        page.evaluate(f"{{{NOTE_ARRIVAL}}}")
        page.on("request", lambda request: request.method == "POST" and self.posts.append(request.url))

    def press(self, name, touch, at=None):
        box = self.page.get_by_role("button", name=name).bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        stamp = {"timestamp": at or time.time()}
        if touch:
            for kind, points in (("touchStart", [point]), ("touchEnd", [])):
                self.input.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, **stamp})
        else:
            for kind in ("mousePressed", "mouseReleased"):
                click = {"type": kind, "button": "left", "clickCount": 1}
                self.input.send("Input.dispatchMouseEvent", click | point | stamp)

    def double(self, first, second, *, gap, touch=True):
        """The gap counts from the next screen's arrival, as it would with a server that took no time.

        The second press carries its own time, so that a busy machine cannot stretch the gap.
        """
        ready(self.page)
        before = self.page.evaluate("window.arrivedAt ?? 0")
        self.press(first, touch)
        at = self.page.wait_for_function("(old) => window.arrivedAt > old && arrivedAt", arg=before)
        due, sent = (at.json_value() + gap) / 1000, len(self.posts)
        time.sleep(max(0, due - time.time()))
        self.press(second, touch, due)
        ready(self.page)
        assert len(self.posts) == sent, second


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
