"""Double taps and double clicks, as a browser receives them from a device."""

import time

from tests.browser.studio import ready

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
