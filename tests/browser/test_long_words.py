"""Every translated page of the route matrix on a phone, in the languages that are hardest to fit."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from playwright.sync_api import sync_playwright

from tests.browser.studio import PHONE, launch
from tests.languages.reading import reader
from tests.languages.test_pages import READERS, TRANSLATED
from tests.matrix.scene import Scene
from tests.matrix.test_routes import undone

LANGUAGES = ("ar", "de", "si")
# The style sheets that every page loads, before its own.
FIRST = ("tokens", "site", "team")
# Swapping the document takes a tenth of the time of opening it. The fixed action bar makes no page
# scroll, so its buttons are measured as well.
TOO_WIDE = """(html) => {
  const next = new DOMParser().parseFromString(html, "text/html");
  const sheets = (page) => [...page.querySelectorAll("[rel=stylesheet]")];
  const wanted = sheets(next).map((link) => link.getAttribute("href"));
  for (const link of sheets(document)) link.sheet.disabled = !wanted.includes(link.getAttribute("href"));
  const root = Object.assign(document.documentElement, { lang: next.documentElement.lang, dir: next.dir });
  document.body.replaceWith(next.body);
  for (const folded of document.querySelectorAll("main details")) folded.open = true;
  const spills = (each) => {
    const { left, right } = each.getBoundingClientRect();
    return left < 0 || right > innerWidth || each.scrollWidth > each.clientWidth + 1;
  };
  const buttons = [...document.querySelectorAll("button, .button")].filter(spills);
  return [...(root.scrollWidth > innerWidth ? ["the page"] : []), ...buttons.map((each) => each.innerText)];
}"""


def rendered(scene):
    readers = {who: reader(scene.people.get(who)) for who in READERS}
    for route in TRANSLATED:
        if "GET" in route.methods and (allowed := [who for who in READERS if who in route.allowed]):
            with undone():
                url, query = reverse(route.name, args=route.arguments(scene)), route.body(scene)
                for who in allowed if route.name == "home" else allowed[:1]:
                    yield from (
                        (f"{route.name}-{who}-{tag}", readers[who](url, tag, query)) for tag in LANGUAGES
                    )
    scene.submitted()
    url = reverse("claim", args=[scene.answered(right=False).pk])
    yield from ((f"verdict-{tag}", readers["validator"](url, tag)) for tag in LANGUAGES)


def answer(route):
    path = urlsplit(route.request.url).path
    if path == "/":
        sheets = sorted(
            (settings.PAGES_DIR / "static/css").iterdir(), key=lambda each: (each.stem not in FIRST, each)
        )
        links = "".join(f'<link rel="stylesheet" href="/static/css/{each.name}">' for each in sheets)
        route.fulfill(body=f"<!DOCTYPE html>{links}<body>", content_type="text/html; charset=utf-8")
    elif path.startswith("/static/"):
        route.fulfill(path=settings.PAGES_DIR / path[1:])
    else:
        route.abort()


def test_no_page_scrolls_sideways_and_every_button_holds_its_words(db):
    pages = {name: html for name, html in rendered(Scene()) if "<html" in html}
    assert len(pages) > 100
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=PHONE)
        page.route("**", answer)
        page.goto("http://localhost/")
        assert page.evaluate(TOO_WIDE, f"<button>{'W' * 60}</button><pre>{'W' * 60}</pre>")[0] == "the page"
        found = {}
        for name, html in pages.items():
            found[name] = page.evaluate(TOO_WIDE, html)
            if folder := os.environ.get("NRITYAM_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
    assert {name: wide for name, wide in found.items() if wide} == {}
