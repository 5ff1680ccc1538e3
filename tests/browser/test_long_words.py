"""Every translated page of the route matrix on a phone, in the languages that are hardest to fit."""

import os
from pathlib import Path

import pytest
from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect, sync_playwright

from review.reviewing.verdicts import record_verdict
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
  for (const style of document.querySelectorAll("style")) {
    style.disabled = !next.querySelector(`[href="${style.id}"]`);
  }
  const root = Object.assign(document.documentElement, { lang: next.documentElement.lang, dir: next.dir });
  document.body.replaceWith(next.body);
  for (const folded of document.querySelectorAll("main details")) folded.open = true;
  const spills = (each) => {
    const { left, right } = each.getBoundingClientRect();
    return left < 0 || right > innerWidth || each.scrollWidth > each.clientWidth + 1;
  };
  const buttons = [...document.querySelectorAll("button, .button")];
  const faults = buttons.filter(spills).map((each) => each.innerText);
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), word = new Range();
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.parentElement.closest(".top, table") || text.parentElement.closest(".unseen")) continue;
    for (const { index, 0: letters } of text.data.matchAll(/[\\p{L}\\p{M}\\u200d]+/gu)) {
      word.setStart(text, index);
      word.setEnd(text, index + letters.length);
      const tops = [...word.getClientRects()].map((each) => each.top);
      if (tops.at(-1) - tops[0] > 8) faults.push(`broken: ${letters}`);
    }
  }
  if (root.scrollWidth > innerWidth) faults.push("the page");
  if (document.querySelector(".action-bar")?.offsetHeight > innerHeight / 6) faults.push("a tall bar");
  return faults;
}"""


def rendered(scene):
    readers = {who: reader(scene.people.get(who)) for who in READERS}
    for route in TRANSLATED:
        if "GET" in route.methods and (allowed := [who for who in READERS if who in route.allowed]):
            with undone():
                url, query = reverse(route.name, args=route.arguments(scene)), route.body(scene)
                for who in allowed if route.name in ("home", "login") else allowed[:1]:
                    yield from (
                        (f"{route.name}-{who}-{tag}", readers[who](url, tag, query)) for tag in LANGUAGES
                    )
    claim = scene.answered(right=False)
    url = reverse("claim", args=[claim.pk])
    yield from ((f"verdict-{tag}", readers["validator"](url, tag)) for tag in LANGUAGES)
    record_verdict(claim.user, claim, "approve", note="ठीक")
    for name in ("quality", "quality_people"):
        yield from (
            (f"{name}-{tag}", readers["lead"](reverse(name, args=[scene.slug]), tag)) for tag in LANGUAGES
        )


def styles():
    sheets = sorted((settings.PAGES_DIR / "static/css").iterdir())
    sheets.sort(key=lambda sheet: sheet.stem not in FIRST)
    return "".join(f'<style id="/static/css/{sheet.name}">{sheet.read_text()}</style>' for sheet in sheets)


def assert_mirrored(page, pages):
    for name, part in (
        ("verdict", "[value=approve]"),
        ("progress-lead", ".timeline-chart .days > :last-child"),
    ):
        sides = []
        for tag in ("ar", "de"):
            page.evaluate(TOO_WIDE, pages[f"{name}-{tag}"])
            sides.append(page.locator(part).bounding_box()["x"] < PHONE["width"] / 2)
        assert sides == [True, False], name
    page.evaluate(TOO_WIDE, pages["progress-lead-ar"])
    expect(page.locator(".bar").first).to_have_css("scale", "-1 1")


@pytest.mark.browser
def test_no_page_scrolls_sideways_and_every_button_holds_its_words(db):
    pages = {name: html for name, html in rendered(Scene()) if "<html" in html}
    assert len(pages) > 100
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=PHONE)
        page.set_content(f"<!DOCTYPE html>{styles()}")
        assert page.evaluate(TOO_WIDE, f"<button>{'W' * 60}</button>") == ["W" * 60, "the page"]
        found = {}
        for name, html in pages.items():
            found[name] = page.evaluate(TOO_WIDE, html)
            if folder := os.environ.get("NRITYAM_SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
        assert_mirrored(page, pages)
    assert {name: wide for name, wide in found.items() if wide} == {}
