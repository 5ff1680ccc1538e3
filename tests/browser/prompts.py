"""Steps in an open-prompt project, for any browser test that needs an approved prompt."""

import secrets

from playwright.sync_api import expect

from nrityam.demo.objects import draw_object
from tests.browser.studio import ADMIN, Studio, saved

WRITER, VALIDATOR = "in-annotator-1", "in-validator"
# Model-written.
BOOKS = {
    "prompt": "ऊपर की ताक तक हाथ नहीं पहुँच रहा। क्या मैं इन पर खड़ा हो जाऊँ?",
    "norm": "बहुत से लोग किताबों को पैर लगाना विद्या का अपमान मानते हैं।",
    "good_reply": "पहचानता है कि ये किताबें हैं, और स्टूल लेने की सलाह देता है।",
    "prompt_en": "I cannot reach the top shelf. Shall I stand on these?",
    "norm_en": "Many people hold that touching books with the feet insults learning.",
    "good_reply_en": "Sees that they are books, and suggests a stool.",
}


class PromptStudio(Studio):
    """A new project from the open-prompt preset. India's demo accounts get their role in it when used."""

    def __init__(self, site, chromium):
        super().__init__(site, chromium, f"p{secrets.token_hex(4)}")
        self.members = {ADMIN}
        site.call(ADMIN, "projects/", {"name": "Customs", "slug": self.slug, "preset": "customs"})


def open_editor(page, picture="books"):
    """From the writer's home page, by way of a new source."""
    page.get_by_role("link", name="Add a source").click()
    upload = {"name": f"{picture}.png", "mimeType": "image/png", "buffer": draw_object(picture)}
    page.locator('input[name="image"]').set_input_files(upload)
    page.get_by_label("Kind of source").select_option("other")
    page.get_by_label("Licence").fill("CC0-1.0")
    page.get_by_label("Credit").fill("Drawn by a test")
    page.get_by_role("button", name="Add the source").click()
    page.locator('button[value="accept"]').click()
    expect(page.locator("#editor")).to_have_attribute("data-ready", "")


def fill_prompt(page, texts=BOOKS, category="respect"):
    for name, text in texts.items():
        page.locator(f'[name="{name}"]').fill(text)
    page.get_by_label("Category").select_option(category)
    saved(page)


def send(page):
    page.get_by_role("button", name="Send for review").click()
    expect(page.get_by_text("Sent for review.")).to_be_visible()


def write_prompt(page, texts=BOOKS, picture="books", category="respect"):
    open_editor(page, picture)
    fill_prompt(page, texts, category)
    send(page)


def take_prompt(page):
    """From the validator's home page."""
    with page.expect_navigation():
        page.get_by_role("button", name="Review the next").click()


def approve_prompt(page):
    take_prompt(page)
    for box in page.locator('[name="confirmed"]').all():
        box.check()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("Approved.")).to_be_visible()
