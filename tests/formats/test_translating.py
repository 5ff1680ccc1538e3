"""The French is model-written."""

import pytest
from django.db import transaction

from annotation.items.amending import TooLarge, amend_item
from annotation.items.records import draft_record
from annotation.items.states import move
from annotation.items.translation import take_translation
from annotation.models import Item, State, Verb
from tests.translating import member, translation

FRENCH = {
    "true_false": {"question": "Les danseurs de kathak portent des grelots. (1)"},
    "short_answer": {
        "question": "Que portent les danseurs de kathak ? (1)",
        "accepted": "Grelots\r\nGhungroo",
    },
    "long_answer": {
        "question": "Pourquoi les danseurs portent-ils des grelots ? (1)",
        "reference": "Ils font entendre chaque pas, et le danseur peut répondre au tabla.",
        "points": "Les pas deviennent audibles\nLe danseur répond au tabla",
    },
}


@transaction.atomic
def approved(world, code):
    item = world.submitted(format=code)
    move(world.admin, item, State.APPROVED, Verb.SETTLED)
    return item


@pytest.mark.parametrize("code", FRENCH)
def test_each_format_is_translated_in_the_editor(world, code):
    original, france = approved(world, code), world.add_locale("FR", "fr")
    translation(world, original, france, State.IN_TRANSLATION)
    translator = member(world, france, "annotator")
    item, browser = take_translation(translator, world.project.pk), world.browser(translator)
    address, was = f"/p/dance/write/{item.public_id}/", draft_record(original)
    page = browser.get(address).text
    assert (
        all(line in page for line in was.format.key_lines(was, was.english)) and 'name="format"' not in page
    )
    sent = browser.post(address, FRENCH[code] | {"version": item.version, "action": "send"})
    item = Item.objects.get(pk=item.pk)
    assert (sent.status_code, item.state, item.draft.findings) == (302, State.IN_REVIEW, [])
    now = draft_record(item)
    expected = {"true_false": ["Vrai"], "short_answer": ["Grelots", "Ghungroo"]}
    assert now.format.key_lines(now, now.native) == expected.get(code, [FRENCH[code].get("reference")])


def test_a_typo_in_a_reference_is_amended_but_accepted_answers_go_back_to_review(world):
    long, short = approved(world, "long_answer"), approved(world, "short_answer")
    typo = draft_record(long).english.reference.replace("rhythm", "rythm")
    browser = world.browser(world.admin)
    form = browser.get(address := f"/items/{long.public_id}/amend/").context["fix"]
    fields = {box.html_name: box.value() for box in form} | {"fix-reference_en": typo}
    assert browser.post(address, fields | {"reason": "Typo", "version": long.version}).status_code == 302
    assert Item.objects.get(pk=long.pk).state == State.APPROVED
    history = browser.get(f"/items/{long.public_id}/").text
    assert "<del>rhythm</del><ins>rythm</ins>" in history and "Footwork becomes audible" in history
    with pytest.raises(TooLarge):
        amend_item(world.admin, short, {"accepted_en": ["Ghungru", "Ankle bells"]}, reason="Typo")
