"""A validator on a phone meets the formats in one queue."""

import re

from playwright.sync_api import expect

from tests.browser.studio import ADMIN, PHONE, check_screen, ready
from tests.world import PASSAGE, WRITTEN


def test_a_validator_types_answers_and_proposes_a_variant(studio):
    codes = ["short_answer", "long_answer", "true_false"]
    studio.api(ADMIN, "", {"formats": codes, "passage_in_question": True}, method="PATCH")
    source = studio.api(
        "in-annotator-1", "sources/", {"locale": "IN-hi", "kind": "wikipedia", "passage": PASSAGE}
    )
    for code in codes:
        record = WRITTEN[code](locale="IN-hi", source_id=source["id"])
        studio.submitted("in-annotator-1", record)
    page = studio.open("in-validator", "review/validation/", viewport=PHONE)
    page.get_by_role("button", name="Review the next question").click()
    expect(page.get_by_text(PASSAGE)).to_be_visible()
    ready(page)
    page.get_by_label("Your answer").fill("Ghungru")
    check_screen(page, "short-blind")
    page.get_by_label("Your answer").press("Enter")
    page.get_by_label("Propose it as an accepted answer in English").check()
    ready(page)
    check_screen(page, "short-verdict")
    page.get_by_role("button", name="Ask for changes").click()

    expect(page.get_by_text("The main points are enough.")).to_be_visible()
    ready(page)
    page.get_by_label("Your answer").fill("ताकि कदम सुनाई दें।\nAnd so as to answer the drum.")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value(re.compile("the drum"))
    ready(page)
    check_screen(page, "long-blind")
    page.get_by_role("button", name="Confirm my answer").click()
    expect(page.get_by_role("listitem").get_by_text("Footwork becomes audible")).to_be_visible()
    ready(page)
    check_screen(page, "long-verdict")
    page.get_by_role("button", name="Approve").click()

    page.get_by_role("radio", name="True").check()
    ready(page)
    check_screen(page, "true-false-blind")
    page.get_by_role("button", name="Confirm my answer").click()
    expect(page.get_by_text("Your answer matches the author's")).to_be_visible()
    check_screen(studio.open(ADMIN, "quality/"), "quality-by-format")
