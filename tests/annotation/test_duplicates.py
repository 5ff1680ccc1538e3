"""One question, written from different sources."""

import pytest

from annotation.checks import rendered
from annotation.items.drafts import create_item, save_draft
from annotation.items.duplicates import PER_KEY
from annotation.items.sending import submit_item, withdraw_item
from annotation.models import Item
from tests.annotation.test_importing import codes, counts, imported, lines
from tests.world import question

DIFFER, SAME, LINK = "The right answers differ", "The right answer is the same", "Open the other one"


def written(world, author, passage, **changes):
    source = world.source(passage=passage) if passage else None
    return create_item(author, world.india, question(source=source, **changes))


def editor_page(world, user, item):
    return world.browser(user).get(f"/p/dance/write/{item.public_id}/").text


@pytest.mark.parametrize("passage", ["Another article.", ""])
def test_another_key_under_another_passage_is_a_warning_that_links_to_the_first(world, passage):
    first = written(world, world.annotator, "One article.")
    again = written(world, world.annotator, passage, answer_index=0)
    page = editor_page(world, world.annotator, again)
    assert DIFFER in page and f'/{first.public_id}/" target="_blank">{LINK}' in page
    assert codes(submit_item(world.annotator, again)) == ["duplicate-item"]


def test_a_writer_who_cannot_open_the_other_question_is_sent_to_its_author(world):
    written(world, world.both, "One article.")
    page = editor_page(world, world.annotator, written(world, world.annotator, "Another article."))
    assert SAME in page and LINK not in page and f"ask <bdi>{world.both}</bdi>" in page


def test_a_writer_who_also_reviews_learns_neither_the_key_nor_the_author(world):
    written(world, world.annotator, "One article.")
    guess = written(world, world.both, "Another article.")
    for key in range(4):
        page = editor_page(world, world.both, save_draft(world.both, guess, {"answer_index": key}))
        assert "do not share a passage" in page and f"ask <bdi>{world.admin}, {world.analyst}</bdi>" in page
        assert not any(words in page for words in (DIFFER, SAME, LINK, str(world.annotator)))


def test_what_the_author_was_told_of_a_key_does_not_reach_the_validator(world):
    written(world, world.annotator, "One article.")
    reason = {"duplicate-item": "Another school."}
    again = written(world, world.annotator, "Another article.", answer_index=0, dismissals=reason)
    submit_item(world.annotator, again)
    reviewed = world.review()
    assert reviewed.revision.findings[0]["reason"] == "Another school."
    assert DIFFER not in str(rendered(reviewed.revision.findings))
    path = f"/items/{again.public_id}/"
    page = world.browser(world.validator).get(path).text
    assert "do not share a passage" in page and DIFFER not in page
    assert DIFFER in world.browser(world.analyst).get(path).text


def test_copies_under_other_passages_do_not_hide_a_conflict_under_the_same(world):
    written(world, world.annotator, "One article.")
    others = [question(source={"passage": f"Article {n}."}) for n in range(PER_KEY + 1)]
    imported(world, lines(*others))
    assert codes(written(world, world.annotator, "One article.", answer_index=0)) == ["conflicting-key"]


def test_an_import_skips_a_repeat_only_under_the_same_passage(world):
    written(world, world.annotator, "One article.")
    rows = [
        question(source={"passage": "One article."}),
        question(source={"passage": "Another article."}),
        question(answer_index=0),
    ]
    batch = imported(world, lines(*rows))
    assert counts(batch) == (2, 1, 0)
    said = [rendered(line.findings)[0]["message"] for line in batch.lines.order_by("pk")]
    assert ["left out" in said[0], SAME in said[1], DIFFER in said[2]] == [True] * 3
    for item in Item.objects.filter(batch=batch):
        assert (item.state, codes(item)) == ("in_review", ["duplicate-item"])
        assert "right answer" not in str(rendered([*item.draft.findings, *item.revision.findings]))


def test_the_api_names_the_other_item_and_compares_the_keys_for_those_who_may_know(world):
    first = written(world, world.annotator, "One article.")
    for writer, is_told in ((world.annotator, True), (world.both, False)):
        reply = world.api(writer).post("/api/projects/dance/items/", question(answer_index=0)).json()
        (finding,) = reply["findings"]
        assert (finding["other"], DIFFER in finding["message"]) == (first.public_id, is_told)
        withdraw_item(writer, Item.objects.get(public_id=reply["id"]))
