"""Validators who make the same decision for different reasons."""

import pytest

from annotation import access
from annotation.core.errors import Conflict
from annotation.items.fixes import accept_fix, offers
from annotation.items.records import draft_record
from review.quality.report import QualityReport

PAYAL = {"options_en": ["Manjira", "Ghungroo", "Khartal", "Payal"]}
DHOLAK = {"options_en": ["Dholak", "Ghungroo", "Khartal", "Damaru"]}
TABLA = {"options_en": ["Manjira", "Ghungroo", "Khartal", "Tabla"]}


def returned(world, first, second, defects=("unclear-options", "bad-translation")):
    world.configure(quorum=2)
    world.submitted()
    world.review("revise", defects=[defects[0]], fix=first)
    return world.review("revise", world.both, defects=[defects[1]], fix=second)


def author_s_pages(world, item):
    client = world.browser(world.annotator)
    return [client.get(path).text for path in (f"/items/{item}/", f"/p/dance/write/{item}/")]


def test_fixes_to_different_places_are_accepted_together(world):
    item = returned(world, PAYAL, DHOLAK | {"answer_index": 2})
    for page in author_s_pages(world, item):
        assert (page.count("Accept the fix"), page.count("Accept them all")) == (2, 1)
    record = draft_record(accept_fix(world.annotator, item))
    assert (record.english.options, record.answer) == (["Dholak", "Ghungroo", "Khartal", "Payal"], "C")


def test_the_same_fix_is_offered_once(world):
    item = returned(world, PAYAL, PAYAL)
    assert [offer.usernames for offer in offers(item)] == [["dance-validator", "dance-both"]]
    assert draft_record(accept_fix(world.annotator, item, "dance-both")).english.options[3] == "Payal"


@pytest.mark.parametrize("fixes", [(PAYAL, TABLA), (PAYAL | {"answer_index": 0}, {"answer_index": 2})])
def test_the_author_chooses_between_fixes_that_conflict(world, fixes):
    item = returned(world, *fixes)
    for page in author_s_pages(world, item):
        assert (page.count("Accept the fix"), page.count("Accept them all")) == (2, 0)
        assert "found different defects" in page and "Their fixes conflict" in page
    with pytest.raises(Conflict, match="dance-validator, dance-both"):
        accept_fix(world.annotator, item)
    assert draft_record(accept_fix(world.annotator, item, "dance-validator")).english.options[3] == "Payal"


def test_a_fix_says_what_only_the_other_validator_found(world):
    (offer,) = offers(returned(world, PAYAL, None))
    assert offer.other_defects == ["bad-translation"]


def test_an_adjudicator_s_fix_takes_the_place_of_the_validators(world):
    world.configure(quorum=2)
    world.submitted()
    world.review("revise", fix=DHOLAK)
    world.review("approve", world.both)
    item = world.review("revise", world.analyst, "adjudication", fix=PAYAL)
    assert draft_record(accept_fix(world.annotator, item)).english.options == PAYAL["options_en"]


def test_different_defects_do_not_count_as_agreement(world):
    differing = returned(world, None, None)
    alike = returned(world, None, None, ["off-topic"] * 2)
    figures = QualityReport(access.get_member(world.analyst, world.project.pk)).overall
    assert figures.items_behind("same_defects") == [(differing.pk, False), (alike.pk, True)]
    shown = world.api(world.analyst).get("/api/projects/dance/quality/").json()["overall"]["same_defects"]
    assert (shown["count"], shown["n"]) == (1, 2)
