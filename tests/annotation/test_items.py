import re
import unicodedata

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.checks import rendered
from annotation.core.errors import Blocked, Conflict, EditConflict
from annotation.items.drafts import create_item, save_draft
from annotation.items.records import revision_record
from annotation.items.sending import recall_item, reopen_item, submit_item, withdraw_item
from annotation.models import Event, Rendition, Revision, State, Term
from annotation.models.base import InsertOnlyError
from annotation.pages import frame
from annotation.sources.collecting import decide_relevance
from review.models import Claim, LedgerEntry, Rate, Verdict
from tests.markup import unwrapped
from tests.world import question

ITEMS = "/api/projects/dance/items/"


def codes(item):
    return [finding["code"] for finding in item.draft.findings]


def test_an_edit_makes_a_new_revision_with_no_verdicts(world):
    first = world.submitted().revision
    item = world.review("revise")
    item = submit_item(world.annotator, save_draft(world.annotator, item, {"question_en": "What is tied?"}))
    assert (first.number, item.revision.number) == (1, 2)
    assert not Claim.objects.filter(revision=item.revision).exists()
    assert Verdict.objects.get().claim.revision == first
    assert revision_record(item, first).english.question.startswith("What do Kathak")


def test_a_save_that_changes_nothing_makes_no_revision_and_no_version(world):
    world.submitted()
    item = world.review("revise")
    client = world.api(world.annotator)
    record = client.get(f"/api/items/{item}/").json()
    assert client.patch(f"/api/items/{item}/", record).json() == record
    assert submit_item(world.admin, item).revisions.count() == 1


@pytest.mark.parametrize("fate", ["submitted", "approved"])
def test_an_item_under_review_or_approved_cannot_be_edited(world, fate):
    item = getattr(world, fate)()
    for editor in (world.annotator, world.admin):
        with pytest.raises(Conflict):
            save_draft(editor, item, {"answer_index": 0})


@pytest.mark.parametrize("model", [Revision, Rendition, Event, Verdict, Rate, LedgerEntry])
def test_the_record_refuses_update_and_delete(world, model):
    world.approved()
    row = model.objects.first()
    rows = model.objects.all()
    for attempt in (
        row.save,
        row.delete,
        rows.delete,
        lambda: rows.update(id=9),
        lambda: rows.bulk_update([row], ["id"]),
    ):
        with pytest.raises(InsertOnlyError):
            attempt()


def test_related_managers_refuse_updates_too(world):
    with pytest.raises(InsertOnlyError):
        world.submitted().revisions.update(answer_index=0)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"options_en": ["A drum", "", "A bell", "A fan"]}, "empty-field"),
        ({"question": ""}, "empty-field"),
        ({"options_en": ["A drum", "A bell", "A fan"]}, "option-count"),
        ({"answer_index": None}, "answer-missing"),
        ({"answer_index": 7}, "answer-missing"),
        ({"options_en": ["A drum", "A bell", "A drum", "A fan"]}, "duplicate-options"),
    ],
)
def test_a_broken_item_is_kept_as_a_draft_but_cannot_be_sent(world, changes, code):
    client = world.api(world.annotator)
    created = client.post(ITEMS, question(**changes))
    assert created.status_code == 201
    refused = client.post(f"/api/items/{created.json()['id']}/submit/")
    assert refused.status_code == 400
    assert code in [finding["code"] for finding in refused.json()["findings"]]
    assert world.project.items.get().state == State.DRAFT


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"question": "a\0b"}, "question"),
        ({"question": "x" * 10_001}, "question"),
        ({"options": "not a list"}, "options"),
        ({"options": ["x" * 2001]}, "options.0"),
        ({"answer": "Z9"}, "answer"),
        ({"answer": "A", "answer_index": 2}, "answer"),
        ({"answer_index": -1}, "answer_index"),
        ({"question_type": "gossip"}, "question_type"),
        ({"dance": "x" * 121}, "dance"),
        ({"tags": {"colour": "red"}}, "colour"),
        ({"source_id": "nothing"}, "source_id"),
        ({"country": "XX"}, "country"),
        ({"language": "fr"}, "language"),
        ({"evidence": "not in any passage"}, "evidence"),
    ],
)
def test_bad_input_is_a_400_that_names_the_field(world, changes, field):
    response = world.api(world.annotator).post(ITEMS, question(**changes))
    assert (response.status_code, field in response.json()) == (400, True), response.json()
    assert not world.project.items.exists()


@pytest.mark.parametrize("body", ["{", "[]", "[" * 100_000, '"text"', " " * 3_000_000])
def test_a_body_that_is_no_record_is_refused(world, body):
    response = world.api(world.annotator).post(ITEMS, body, content_type="application/json")
    assert response.status_code in (400, 413)
    assert response.json()


def test_text_is_stored_as_nfc_and_otherwise_as_typed(world):
    typed = " ශ්\u200dරී  Māori १२\n=1+1 <b> "
    item = world.submitted(question=unicodedata.normalize("NFD", typed))
    assert world.api(world.annotator).get(f"/api/items/{item}/").json()["question"] == typed
    assert item.revision.renditions.get(language="hi").question == typed


def test_the_key_can_be_moved_by_letter_in_a_record_sent_back_whole(world):
    client = world.api(world.annotator)
    record = client.post(ITEMS, question()).json()
    assert client.patch(f"/api/items/{record['id']}/", record | {"answer": "D"}).json()["answer_index"] == 3


def test_an_unknown_dance_becomes_a_term_and_a_known_one_is_matched_in_any_case(world):
    assert [world.draft(dance=name).tags["dance"] for name in ("Sattriya", " sattriya")] == ["Sattriya"] * 2
    assert Term.objects.filter(axis__code="dance").count() == 1


def test_a_stale_version_is_a_conflict_and_not_an_overwrite(world):
    item = world.draft()
    save_draft(world.annotator, item, {"question_en": "First tab?"}, version=1)
    with pytest.raises(EditConflict):
        save_draft(world.annotator, item, {"question_en": "Second tab?"}, version=1)


def test_sending_twice_changes_nothing(world):
    item = world.submitted()
    events = item.events.count()
    assert submit_item(world.annotator, item).round == 1
    assert item.events.count() == events


def test_a_repeat_is_a_warning_on_the_later_item_and_another_key_is_an_error(world):
    first = create_item(world.annotator, world.india, question())
    again = create_item(world.annotator, world.india, question())
    assert (codes(submit_item(world.annotator, first)), codes(again)) == ([], ["duplicate-item"])
    withdraw_item(world.annotator, again)
    with pytest.raises(Blocked, match=first.public_id):
        submit_item(world.annotator, create_item(world.annotator, world.india, question(answer_index=0)))


def test_near_duplicates_are_found_in_the_same_country_only(world):
    create_item(world.annotator, world.india, question(question="", options=[]))
    similar = question(question="", options=[], question_en="What do Kathak dancers tie on their ankles?")
    assert codes(create_item(world.both, world.india, similar)) == ["near-duplicate"]
    assert codes(create_item(world.foreigner, world.egypt, similar)) == []


def test_a_dismissed_warning_reaches_the_validator_with_its_reason(world):
    world.submitted(question_en="What was tied in 1857?", dismissals={"number-mismatch": "On purpose."})
    claim = world.claim()
    reply = world.api(world.validator).post(f"/api/claims/{claim.pk}/answer/", {"choice": 0}).json()
    assert {(f["code"], f["reason"]) for f in reply["findings"]} == {("number-mismatch", "On purpose.")}


def test_evidence_is_the_passage_s_own_words(world):
    assert world.draft(source=world.source(), evidence="tie\nghungroo").draft.evidence == "tie ghungroo"


def test_evidence_marks_the_occurrence_that_was_chosen_and_moving_it_is_a_new_revision(world):
    item = world.submitted(
        source=world.source(passage="Bells are sold. Bells are tied."), evidence="Bells are"
    )
    api, url = world.api(world.annotator), f"/api/items/{item.public_id}/"
    api.post(f"{url}recall/")
    assert "fewer times" in api.patch(url, {"evidence_occurrence": 3}).content.decode()
    api.patch(url, {"evidence_occurrence": 2})
    assert api.patch(url, {"evidence": "Bells are"}).json()["evidence_occurrence"] == 2
    assert api.post(f"{url}submit/").json()["revision"] == 2
    page = world.browser(world.validator).get(f"/claims/{world.answered().pk}/").content.decode()
    assert "Bells are sold. <mark>Bells are</mark> tied." in page


def test_a_rejected_source_yields_no_questions_and_a_used_one_cannot_be_rejected(world):
    source = world.source()
    with pytest.raises(ValidationError, match="why"):
        decide_relevance(world.annotator, source, relevant=False)
    decide_relevance(world.annotator, source, relevant=False, reason="Off topic")
    with pytest.raises(ValidationError, match="rejected"):
        world.draft(source=source)
    world.draft(source=decide_relevance(world.annotator, source, relevant=True))
    with pytest.raises(Conflict):
        decide_relevance(world.annotator, source, relevant=False, reason="Off topic")


def test_an_author_cannot_undo_a_verdict_or_an_admin_s_withdrawal(world):
    approved = world.approved()
    with pytest.raises(Conflict):
        recall_item(world.annotator, approved)
    with pytest.raises(PermissionDenied):
        withdraw_item(world.annotator, approved)
    with pytest.raises(PermissionDenied):
        reopen_item(world.annotator, approved, "Please")
    item = recall_item(world.annotator, withdraw_item(world.annotator, world.draft()))
    with pytest.raises(PermissionDenied):
        recall_item(world.annotator, withdraw_item(world.admin, item))


def test_a_trainee_s_questions_are_pilots_and_count_towards_nothing(world):
    world.approved(world.trainee())
    assert world.project.items.get().phase == "pilot"
    locales = world.api(world.admin).get("/api/projects/dance/progress/").json()["locales"]
    assert sum(row["states"]["approved"] for row in locales) == 0


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "ÉCOLE"}, 1),
        ({"q": "1857"}, 1),
        ({"q": "घुँघरू kathak"}, 2),
        ({"q": "%"}, 0),
        ({"q": "secret"}, 0),
        ({"dance": "1990"}, 1),
        ({"state": "in_review", "difficulty": "easy"}, 1),
        ({"languages": "one"}, 1),
        ({"modality": "image"}, 0),
    ],
)
def test_search_and_filters(world, query, found):
    world.draft(question="école १८५७", question_en="Kathak?", dance="1990", explanation="secret")
    world.submitted()
    world.draft(question="", options=[])
    assert world.api(world.annotator).get(ITEMS, query).json()["count"] == found


@pytest.mark.parametrize(
    ("counted", "page", "shown", "count", "place"),
    [
        (7, "1", [6, 5], "7 questions", "Page 1 of 4"),
        (6, "1", [6, 5], "More than 6 questions", "Page 1"),
        (3, "3", [2, 1], "More than 6 questions", "Page 3"),
        (3, "4", [0], "7 questions", "Page 4 of 4"),
        (3, "999", [0], "7 questions", "Page 4 of 4"),
        (3, "-1", [6, 5], "More than 3 questions", "Page 1"),
        (3, "9" * 5000, [6, 5], "More than 3 questions", "Page 1"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_search_stops_counting_but_reaches_every_match(
    world, monkeypatch, counted, page, shown, count, place
):
    monkeypatch.setattr(frame, "PAGE_SIZE", 2)
    monkeypatch.setattr(frame, "COUNTED_MATCHES", counted)
    matches = [str(world.draft(question_en=f"Tihai {number}?")) for number in range(7)]
    world.draft()
    text = unwrapped(world.browser(world.admin).get("/p/dance/items/", {"q": "tihai", "page": page}).text)
    assert re.findall(r'id="q-(\w+)"', text) == [matches[number] for number in shown]
    assert f'id="found">{count}<' in text and f">{place}<" in text
    assert (">Next<" in text) == (shown != [0])


def test_a_bulk_action_reports_each_item_that_it_could_not_do(world):
    good, broken, foreign = world.draft(), world.draft(answer_index=None), world.draft(world.both)
    body = {"action": "submit", "items": [str(good), str(broken), str(foreign)]}
    outcome = world.api(world.annotator).post(f"{ITEMS}bulk/", body).json()
    assert (outcome["done"], set(outcome["failed"])) == ([str(good)], {str(broken), str(foreign)})


@pytest.mark.parametrize(
    "path",
    [
        ITEMS,
        "/p/dance/items/",
        "/p/dance/items/?q=kathak",
        "/p/dance/sources/",
        "/p/dance/pay/",
        "/api/projects/dance/ledger/",
    ],
)
@pytest.mark.either_database
def test_a_list_takes_as_many_queries_for_thirty_rows_as_for_one(world, path):
    client = world.browser(world.admin)

    def queries_after(count):
        for number in range(count):
            world.approved(source=world.source(passage=f"Passage {count}.{number}"))
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    # A full page also counts the rest.
    few = queries_after(1)
    assert queries_after(29) in (few, few + 1)


def test_markup_stays_text_on_the_pages(world):
    markup = '</textarea><script>alert("x")</script>'
    source = world.source(passage=markup, credit=markup)
    world.submitted(
        source=source, question_en=markup, options_en=[markup, "b", "c", "d"], dance=markup, evidence=markup
    )
    claim = world.claim()
    pages = [world.browser(world.validator).get(f"/claims/{claim.pk}/")]
    item = world.review("revise", note=markup)
    paths = [
        "/p/dance/",
        "/p/dance/items/",
        f"/items/{item}/",
        f"/p/dance/write/{item}/",
        f"/sources/{source.public_id}/",
    ]
    for response in (*pages, *map(world.browser(world.annotator).get, paths)):
        assert b"&lt;script&gt;alert" in response.content
        assert b"<script>alert" not in response.content


@pytest.mark.parametrize("stored_key", [1, 2])
@pytest.mark.parametrize(
    "wording", ["What do Kathak dancers tie on their ankles?", question()["question_en"]]
)
def test_no_duplicate_hint_to_a_reviewer_depends_on_a_hidden_key(world, stored_key, wording):
    english = {"question": "", "options": []}
    create_item(world.annotator, world.india, question(answer_index=stored_key, **english))
    guess = create_item(world.both, world.india, question(question_en=wording, **english))
    hints = [codes(save_draft(world.both, guess, {"answer_index": key})) for key in range(4)]
    assert hints == [hints[0]] * 4 and len(hints[0]) == 1


def test_a_later_copy_with_another_key_does_not_block_the_original(world):
    submit_item(world.annotator, create_item(world.annotator, world.india, question()))
    original = save_draft(world.annotator, world.review("revise"), {"explanation_en": "They ring."})
    submit_item(world.both, create_item(world.both, world.india, question(answer_index=0)))
    assert submit_item(world.annotator, original).state == State.IN_REVIEW


def test_repeating_a_rejected_item_is_a_warning_whatever_the_key(world):
    submit_item(world.annotator, create_item(world.annotator, world.india, question()))
    world.review("reject")
    (finding,) = rendered(create_item(world.annotator, world.india, question(answer_index=0)).draft.findings)
    assert (finding["code"], "rejected" in finding["message"]) == ("duplicate-item", True)


def test_a_dismissal_does_not_cover_a_later_warning(world):
    item = world.draft(question_en="What was tied in 1857?", dismissals={"number-mismatch": "On purpose."})
    assert save_draft(world.annotator, item, {"dance": "Garba"}).draft.dismissals
    item = save_draft(world.annotator, item, {"question_en": "What was tied in 1947?"})
    assert {finding["reason"] for finding in item.draft.findings} == {None}


def test_a_post_without_the_final_slash_is_refused_and_not_redirected(world):
    response = world.api(world.annotator).post(ITEMS.rstrip("/"), question())
    assert (response.status_code, "slash" in response.json()["detail"]) == (400, True)
