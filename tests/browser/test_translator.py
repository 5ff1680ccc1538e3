"""From Hindi into Tamil and Arabic, through an edit, to a release. The text is model-written."""

import json
import zipfile

from playwright.sync_api import expect

from tests.browser.studio import ADMIN, PHONE, check_screen, saved
from tests.browser.studio import ready as settled
from tests.browser.test_editor import box, ready
from tests.evaluation.server import ModelServer
from tests.families.drafting import translates
from tests.translating import WORDS
from tests.world import question

ARABIC, OPTIONS = WORDS["ar"]
MENDED = "கதக் கலைஞர்கள் கணுக்காலில் எதைக் கட்டுவார்கள்? (1)"
# Demo accounts, which serve Tamil in this project.
TAMIL_TEAM = {"lk-annotator-1": "annotator", "lk-validator": "validator"}
RIGHT = {"in-validator": "घुँघरू", "lk-validator": WORDS["ta"][1][1], "eg-validator": OPTIONS[1]}


def press(page, name):
    page.get_by_role("button", name=name).click()


def approve(studio, validator):
    claim = studio.api(validator, "claims/", {})
    choice = claim["options"].index(RIGHT[validator])
    studio.site.call(validator, f"claims/{claim['id']}/answer/", {"choice": choice})
    studio.site.call(validator, f"claims/{claim['id']}/verdict/", {"decision": "approve"})


def add_tamil(studio):
    studio.api(ADMIN, "locales/", {"country": "IN", "language": "ta"})
    for name, role in TAMIL_TEAM.items():
        studio.api(ADMIN, "members/", {"username": name, "role": role, "locale": "IN-ta"})
        studio.members.add(name)
    studio.api("lk-annotator-1", "onboarding/", {"step": "licence"})


def ask_for_both(admin, studio):
    admin.get_by_role("link", name="Ask for translations").click()
    for name in ("India (Tamil)", "Egypt (Arabic)"):
        admin.get_by_label(name).check()
    press(admin, "See the count and cost")
    press(admin, "Ask for 2 translations")
    admin.get_by_role("link", name="Machine drafts").click()
    with ModelServer() as server:
        server.respond = translates
        model = ("--model", "openai:drafter", "--base-url", server.base_url("openai"))
        studio.site.run("endpoints", "add", "drafter", *model, "--project", studio.slug)
        admin.reload()
        admin.get_by_label("Arabic (ar)").uncheck()
        press(admin, "Count the requests")
        expect(admin.get_by_text("1 request to drafter")).to_be_visible()
        check_screen(admin, "drafts")
        press(admin, "Start")
        expect(admin.locator(".figures")).to_contain_text("1 drafted", timeout=60_000)
        assert len(server.requests) == 1
    check_screen(admin, "drafted")


def post_edit(page):
    press(page, "Translate a question")
    expect(box(ready(page), "question")).to_have_value(f"{WORDS['ta'][0]} (1)")
    expect(page.locator("#machine-draft")).to_be_visible()
    box(page, "question").fill(MENDED)
    saved(page)
    check_screen(page, "post-editing")
    with page.expect_navigation():
        press(page, "Send and take the next")


def translate(page):
    press(page, "Translate a question")
    expect(ready(page).locator("#original-question")).to_contain_text(question(1)["question"])
    box(page, "question").fill("ماذا يربط راقصو ال")
    press(page, "Kathak = كاثاك")
    expect(box(page, "question")).to_have_value("ماذا يربط راقصو الكاثاك")
    box(page, "question").fill(f"{ARABIC} (1)")
    for at, option in enumerate(OPTIONS):
        box(page, f"options.{at}").fill(option)
    with page.expect_navigation():
        press(page, "Send and take the next")


def follow(page, studio):
    page.goto(studio.url())
    press(page, "Translate a question")
    expect(ready(page).locator("ins").last).to_contain_text("on stage")


def test_one_question_goes_into_two_languages_and_through_an_edit_to_a_release(studio):
    add_tamil(studio)
    studio.api(ADMIN, "glossary/", {"locale": "EG-ar", "english": "Kathak", "native": "كاثاك"})
    original = studio.submitted("in-annotator-1", question(1, aspect="attire"))["id"]
    approve(studio, "in-validator")
    admin = studio.open(ADMIN, "progress/translations/")
    ask_for_both(admin, studio)
    tamil, arabic = (studio.open(f"{team}-annotator-1", viewport=PHONE) for team in ("lk", "eg"))
    post_edit(tamil)
    translate(arabic)

    validator = studio.open("lk-validator", viewport=PHONE)
    press(validator, "Review the next question")
    validator.get_by_role("radio", name=RIGHT["lk-validator"]).check()
    assert "घुँघरू" not in validator.content()
    settled(validator)
    press(validator, "Confirm my answer")
    expect(validator.get_by_text(question(1)["question"])).to_be_visible()
    settled(validator)
    press(validator, "Approve")
    expect(validator.get_by_text("Approved.")).to_be_visible()
    approve(studio, "eg-validator")

    studio.site.call(ADMIN, f"items/{original}/reopen/", {"reason": "Say where."})
    author = ready(studio.open("in-annotator-1", f"write/{original}/"))
    box(author, "question").fill("कथक नर्तक मंच पर पैरों में क्या बाँधते हैं? (1)")
    box(author, "question_en").fill("What do Kathak dancers tie to their ankles on stage? (1)")
    with author.expect_navigation():
        press(author, "Send")
    approve(studio, "in-validator")
    admin.goto(studio.url("releases/"))
    admin.get_by_role("link", name="New release").click()
    admin.get_by_text("Show them").click()
    expect(admin.locator("#preview details")).to_contain_text("original has changed")

    follow(tamil, studio)
    with tamil.expect_navigation():
        press(tamil, "Confirm: it still fits")
    follow(arabic, studio)
    box(arabic, "question").fill("ماذا يربط راقصو الكاثاك حول كواحلهم على المسرح؟ (2)")
    expect(arabic.locator("#notes-question")).to_contain_text("This has 2 where the original has 1.")
    check_screen(arabic, "stale")
    box(arabic, "question").fill(on_stage := "ماذا يربط راقصو الكاثاك حول كواحلهم على المسرح؟ (1)")
    with arabic.expect_navigation():
        arabic.locator('button[value="send"]').click()
    approve(studio, "lk-validator")
    approve(studio, "eg-validator")

    admin.reload()
    admin.get_by_label("Name", exact=True).fill("v1")
    settled(admin)
    press(admin, "Freeze the release")
    with admin.expect_download(timeout=60_000) as download:
        admin.get_by_role("link", name="Download").first.click(timeout=60_000)
    with zipfile.ZipFile(download.value.path()) as archive:
        rows = {
            row["language"]: row for row in map(json.loads, archive.open(f"{studio.slug}-v1/items.jsonl"))
        }
        assert "| Tamil (ta) | 1 of 1" in archive.read(f"{studio.slug}-v1/DATASHEET.md").decode()
    assert [(rows[code]["question"], rows[code]["origin"]) for code in ("ta", "ar")] == [
        (MENDED, "post_edited"),
        (on_stage, "human_translation"),
    ]
    assert {row["options"][rows["hi"]["answer_index"]] for row in rows.values()} == set(RIGHT.values())
    assert len({row["answer"] for row in rows.values()}) == 1
    admin.goto(studio.url("quality/"))
    expect(admin.locator("#post-editing")).to_contain_text("Tamil (ta)")
    check_screen(admin, "post-editing-figures")

    # A second question is offered the first one's words, and turns out to be faulty.
    second = studio.submitted("in-annotator-1", question(2))["id"]
    studio.api(ADMIN, "translation-requests/", {"items": [second], "locales": ["EG-ar"]})
    arabic.goto(studio.url())
    press(arabic, "Translate a question")
    ready(arabic).locator('[data-fills="options.1"]').click()
    expect(box(arabic, "options.1")).to_have_value(OPTIONS[1])
    saved(arabic)
    check_screen(arabic, "translator")
    press(arabic, "Report a fault in the original")
    expect(arabic.get_by_label("The author's answer is wrong")).to_be_visible()
    check_screen(arabic, "fault")
