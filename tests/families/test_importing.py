import ast
import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation import access
from annotation.core.errors import Blocked, Conflict
from annotation.families.creating import create_translations
from annotation.families.queries import IN_STEP, TRANSLATIONS
from annotation.importing import batches, loading
from annotation.importing.undoing import undo_batch
from annotation.items.amending import amend_item
from annotation.items.bulk import apply_to_items
from annotation.items.drafts import save_draft
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import recall_item, submit_item, withdraw_item
from annotation.items.translation import (
    follow_original,
    give_back_translation,
    send_for_translation,
    take_translation,
)
from annotation.models import Draft, Item, MachineDraft, State
from annotation.people.offboarding import anonymise
from exports.current_items import current_records
from exports.exporting import write_export
from exports.verifying import families as verifying
from review.models import LedgerEntry
from tests import needs
from tests.annotation.test_importing import counts, imported, lines, prepared, run
from tests.families.drafting import uploaded
from tests.translating import WORDS, member, translation
from tests.world import TAGS, World, picture, question


def words(language, number, **more):
    text, options = WORDS[language]
    return {"question": f"{text} {number}", "options": options, **more}


def family(number, languages=("ta", "ar"), **more):
    own = question(number)
    sides = {
        code: {name: own[name + suffix] for name in ("question", "options")}
        for code, suffix in (("hi", ""), ("en", "_en"))
    }
    return {
        "id": f"q{number}",
        **sides,
        **{code: words(code, number) for code in languages},
        "answer": "B",
        **more,
    }


def families(project):
    """By each original's id in its file: its locale, then those of its translations."""
    live = project.items.exclude(state=State.WITHDRAWN).order_by("pk")
    return {
        item.external_id: [each.locale.code for each in (item, *live.filter(original=item))]
        for item in live.filter(original=None)
    }


def found(batch):
    return [(line.number, line.findings[0]["code"]) for line in batch.lines.order_by("pk")]


@pytest.fixture
def tamil(world):
    return world.add_locale("IN", "ta")


@pytest.fixture
def command(world, tmp_path):
    def call(path, *options):
        out, status = io.StringIO(), 0
        try:
            call_command(
                "import_items", path, "--project=dance", "--author=dance-admin", *options, stdout=out
            )
        except SystemExit as exit:
            status = exit.code
        return status, out.getvalue()

    return call


def test_a_row_becomes_a_family_and_a_check_predicts_it(world, tamil, monkeypatch):
    monkeypatch.setattr(loading, "CHUNK_ROWS", 3)
    batch = prepared(world, lines(family(1, dance="Kathak"), family(2, ["ar"]), family(1)), state="approved")
    assert (counts(run(batch, batches.check_batch)), Item.objects.count()) == ((5, 3, 0), 0)
    assert counts(run(batch)) == (5, 3, 0)
    assert families(world.project) == {"q1": ["IN-hi", "IN-ta", "EG-ar"], "q2": ["IN-hi", "EG-ar"]}
    assert Item.objects.filter(IN_STEP, state=State.APPROVED).count() == 5
    item = world.egypt.items.earliest("pk")
    record = revision_record(item, item.revision)
    assert record == draft_record(item)
    assert (record.country, record.answer, record.tags) == ("IN", "B", item.original.tags)
    assert (record.native.lines, bool(record.english)) == (
        [words("ar", 1)["question"], *WORDS["ar"][1]],
        False,
    )
    call_command("verify", stdout=io.StringIO())


def test_the_locale_or_the_country_chooses_the_original(world, tamil):
    english = world.add_locale("", "en")
    imported(world, lines(family(1), family(2, ["ta"])), locale=world.egypt)
    imported(world, lines(family(3, country="EG"), family(4)), locale=None)
    assert families(world.project) == {
        "q1": ["EG-ar", "IN-hi", "IN-ta"],
        "q2": ["EG-ar", "IN-hi", "IN-ta"],
        "q3": ["EG-ar", "IN-hi", "IN-ta"],
        "q4": ["en", "IN-hi", "IN-ta", "EG-ar"],
    }
    assert draft_record(english.items.get()).english.question == question(4)["question_en"]


def test_the_preview_shows_each_language(world, tamil):
    page = world.browser(world.admin).get(reverse("import", args=[prepared(world, lines(family(1))).pk])).text
    assert "Question (Tamil)" in page and " · ".join(WORDS["ar"][1]) in page


def test_an_imported_translation_is_validated_and_its_author_paid(world, tamil):
    original, author = world.approved(), member(world, tamil, "annotator")
    world.rate("translation", 30)
    imported(
        world, lines(words("ta", 1, id=original.public_id)), translations=True, locale=tamil, author=author
    )
    with pytest.raises(Conflict, match="1 item in review"):
        anonymise(world.admin, world.project, author, author.username)
    imported(world, lines(family(2, ["ta"])), state="in_review")
    for _each in range(2):
        assert world.review(reviewer=member(world, tamil, "validator")).state == State.APPROVED
    paid = LedgerEntry.objects.filter(activity="translation").values_list("user", "amount")
    assert list(paid) == [(author.pk, 30)]


def test_a_family_of_drafts_is_sent_one_by_one(world, tamil):
    imported(world, lines(family(1, ["ta"])), state="draft")
    submit_item(world.admin, world.india.items.get())
    world.review()
    submit_item(world.admin, tamil.items.get())
    assert tamil.items.filter(IN_STEP, state=State.IN_REVIEW).exists()


def test_a_family_of_drafts_follows_what_is_edited_before_it_is_sent(world, tamil):
    imported(world, lines(family(1, ["ta"]), family(2, ["ta"])), state="draft")
    moved, reworded = world.india.items.order_by("pk")
    turned = {name: question()[name][::-1] for name in ("options", "options_en")} | TAGS | {"answer_index": 2}
    save_draft(world.admin, moved, turned)
    save_draft(world.admin, reworded, turned | {"question_en": "What is worn below the knees? (2)"})
    newest_first = Item.objects.order_by("-pk").values_list("public_id", flat=True)
    outcome = apply_to_items(access.get_member(world.admin, world.project.pk), "submit", newest_first)
    sent, stale = tamil.items.order_by("pk")
    assert list(outcome.failed) == [stale.public_id] and stale.is_stale and not sent.is_stale
    for record in (revision_record(sent, sent.revision), draft_record(follow_original(world.admin, stale))):
        assert (record.native.options, record.answer_index) == (WORDS["ta"][1][::-1], 2)


def test_a_language_without_a_locale_stores_nothing(world):
    assert "no locale for “ta”" in imported(world, lines(family(1))).job.error
    assert not Item.objects.exists()


def test_a_language_that_is_added_to_the_file_joins_only_the_same_words(world, tamil):
    imported(world, lines(family(1, ["ar"]), family(2, ["ar"])))
    moved = family(2, answer="C")
    for side in ("hi", "en", "ta", "ar"):
        moved[side]["options"] = moved[side]["options"][::-1]
    assert counts(imported(world, lines(family(1), moved))) == (1, 5, 1)
    assert families(world.project) == {"q1": ["IN-hi", "EG-ar", "IN-ta"], "q2": ["IN-hi", "EG-ar"]}


def test_keys_that_differ_keep_the_family_as_drafts(world, tamil):
    row = family(1)
    row["ta"]["answer"] = "C"
    assert found(imported(world, lines(row), state="approved")) == [(1, "answer-mismatch")] * 3
    assert set(Item.objects.values_list("state", flat=True)) == {State.DRAFT}


def test_a_file_of_translations_joins_by_id(world, tamil, command, tmp_path):
    imported(world, lines(*(question(n) | {"id": f"q{n}"} for n in range(4))), state="approved")
    first, *_others, last = Item.objects.order_by("pk")
    asked = translation(world, first, tamil, State.IN_TRANSLATION)
    rows = [
        words("ta", 3, id=last.public_id),
        words("ta", 1, id="q1", answer="A"),
        words("ta", 9, id="q9", answer="B"),
        words("ta", 2),
        words("ta", 0, id="q0", answer="B"),
    ]
    (path := tmp_path / "ta.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, said = command(path, "--locale=IN-ta", "--translations", "--state=approved")
    assert status == 1
    assert "row 2: error [answer-mismatch] The answer is A here, but B in the original." in said
    assert "row 3: skipped [unmatched] No item has the id “q9”." in said
    assert "row 4: skipped [unmatched] This row has no id." in said
    assert "Created 3 items, 1 of them as drafts with errors. Skipped 0 repeats." in said
    stored = tamil.items.exclude(pk=asked.pk).order_by("pk")
    assert [(item.original.external_id, item.state, item.draft.answer_index) for item in stored] == [
        ("q3", "approved", 1),
        ("q1", "draft", 1),
        ("q0", "approved", 1),
    ]
    assert Item.objects.get(pk=asked.pk).state == State.WITHDRAWN
    assert "Created 0 items" in command(path, "--locale=IN-ta", "--translations")[1]


def test_published_files_in_other_orders_are_never_paired_by_position(world, command, tmp_path):
    def numbered(code):
        with needs.data_file(f"public/afrimmlu_{code}.tsv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))[:40]
        objects = (row | {"id": n, "choices": ast.literal_eval(row["choices"])} for n, row in enumerate(rows))
        (path := tmp_path / f"{code}.jsonl").write_text("\n".join(map(json.dumps, objects)))
        return path

    world.add_locale("", "en"), world.add_locale("", "fr")
    command(numbered("eng"), "--locale=en")
    with pytest.raises(CommandError, match="No row has an id, and rows are never paired by their order"):
        command(needs.data_file("public/afrimmlu_fra.tsv"), "--locale=fr", "--translations")
    with pytest.raises(CommandError, match="these ids do not name the same items"):
        command(numbered("fra"), "--locale=fr", "--translations")
    assert not Item.objects.filter(TRANSLATIONS).exists()


def test_one_stretch_in_another_order_is_not_paired_though_some_of_its_keys_agree(world, tamil):
    # One in four agrees by chance, and fewer than a fifth of all differ.
    keys = ["C" if 60 <= n < 80 and n % 4 else "B" for n in range(100)]
    rows = [family(n, ["ta"]) for n in range(100)]
    for row, key in zip(rows, keys, strict=True):
        row["ta"]["answer"] = key
    imported(world, lines(*rows), state="approved")
    approved = {item.external_id for item in world.india.items.filter(state=State.APPROVED)}
    assert approved.isdisjoint(f"q{n}" for n in range(60, 80)) and {"q0", "q45", "q99"} <= approved

    world.india.items.update(state=State.APPROVED)
    Draft.objects.update(answer_index=1)
    arabic = [words("ar", n, id=f"q{n}", answer=key) for n, key in enumerate(keys)]
    batch = imported(world, lines(*arabic), locale=world.egypt, translations=True)
    assert "In 15 rows from 62 to 80" in batch.job.error and not world.egypt.items.exists()
    create_translations(world.admin, [(item, world.egypt) for item in world.india.items.all()])
    assert "In 15 rows from 62 to 80" in uploaded(world, "ar", *arabic).error
    assert not MachineDraft.objects.exists()


def translated(world, original, locale, **choices):
    row = words(locale.language, 1, id=original.public_id, answer=choices.pop("answer", "B"))
    return imported(world, lines(row), locale=locale, translations=True, **choices)


def test_a_translator_must_confirm_a_translation_whose_key_differed(world, tamil):
    translated(world, world.approved(), tamil, answer="C")
    item, translator = tamil.items.get(), member(world, tamil, "annotator")
    assert 'value="translate"' in world.browser(world.admin).get(reverse("item", args=[item.public_id])).text
    send_for_translation(world.admin, item)
    assert take_translation(translator, world.project.pk) == item
    for changes in ({}, words("ta", 1, explanation="சலங்கை ஒலிக்கும்.")):
        with pytest.raises(Blocked, match="The answer is C here"):
            submit_item(translator, save_draft(translator, item, changes))
    page = world.browser(translator).get(f"/p/dance/write/{item.public_id}/").text
    assert 'name="aligned" value="answer"' in page
    sent = submit_item(translator, save_draft(translator, item, {"aligned": "answer"}))
    assert (sent.state, sent.contributions.filter(user=world.admin).exists()) == (State.IN_REVIEW, True)


def test_two_locales_of_one_language_give_a_family_one_translation(world, tamil):
    original, lankan = world.approved(), world.add_locale("LK", "ta")
    first = translation(world, original, tamil)
    assert counts(translated(world, original, lankan)) == (0, 1, 0)
    withdraw_item(world.admin, first)
    assert counts(translated(world, original, lankan)) == (1, 0, 0)
    with pytest.raises(Conflict, match="taken the place"):
        recall_item(world.admin, first)
    assert not list(verifying.families())
    Item.objects.filter(pk=first.pk).update(state=State.APPROVED)
    assert list(verifying.families()) == [f"Item {original.public_id} has 2 translations into ta."]


def test_an_import_answers_a_request_until_it_is_undone_and_spares_typed_words(world, tamil):
    original, translator = world.approved(), member(world, tamil, "annotator")
    translation(world, original, tamil, State.IN_TRANSLATION)
    undo_batch(world.admin, translated(world, original, tamil))
    item = take_translation(translator, world.project.pk)
    give_back_translation(translator, save_draft(translator, item, {"question": "கதக்"}))
    assert counts(translated(world, original, tamil)) == (0, 1, 0)
    assert take_translation(translator, world.project.pk) == item


def test_an_imported_translation_that_another_confirms_pays_both(world, tamil):
    first, second = (world.person(name, ["annotator"], tamil) for name in ("first", "second"))
    translated(world, original := world.approved(), tamil, author=first)
    amend_item(
        world.admin, original, {"question_en": question(1)["question_en"].replace("ankles", "ankle")}, "Typo."
    )
    submit_item(second, take_translation(second, world.project.pk))
    world.review(reviewer=member(world, tamil, "validator"))
    paid = LedgerEntry.objects.filter(activity="translation").values_list("user", flat=True)
    assert sorted(paid) == [first.pk, second.pk]


def test_the_page_imports_translations_only_of_items_that_the_importer_may_read(world, tamil):
    original, translator = world.approved(), member(world, tamil, "annotator")
    for user, created in ((translator, 0), (world.admin, 1)):
        batch = batches.upload_batch(user, world.project, [lines(words("ta", 1, id=original.public_id))])
        browser, url = world.browser(user), reverse("import", args=[batch.pk])
        form = browser.get(url).context["form"]
        values = {field.name: field.value() for field in form if field.value() not in (None, False)}
        assert browser.post(url, values | {"translations": "True", "locale": tamil.pk}).status_code == 302
        batch.refresh_from_db()
        assert counts(run(batch)) == (created, 1 - created, 1 - created)
        assert ("they match no item" in browser.get(url).text) == (not created)


def test_an_import_of_translations_is_undone_and_repeated(world, tamil):
    original = world.approved()
    for _time in range(2):
        batch = batches.upload_batch(
            world.admin, world.project, [lines(words("ta", 1, id=original.public_id))]
        )
        body = {"locale": "IN-ta", "translations": True, "state": "in_review"}
        assert (
            world.api(world.admin).patch(f"/api/imports/{batch.pk}/", body, format="json").status_code == 200
        )
        assert counts(run(batch)) == (1, 0, 0)
        undo_batch(world.admin, batch)
    assert list(Item.objects.order_by("pk").values_list("state", flat=True)) == [
        "approved",
        *["withdrawn"] * 2,
    ]


def exported(project, path, state="approved"):
    write_export(project, state, path, path.suffix[1:], lambda done, total: None)
    return SimpleUploadedFile(path.name, path.read_bytes())


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "zip"])
def test_a_family_comes_back_from_its_export(world, tmp_path, format):
    other, codes = World("other"), [("IN", "ta"), ("LK", "ta"), ("", "en")]
    _india, lanka, english = (world.add_locale(*code) for code in codes)
    for code in codes:
        other.add_locale(*code)
    source = world.source(image=picture()) if format == "zip" else world.source()
    original = world.approved(source=source)
    translation(world, original, lanka, origin="post_edited", explanation="=விளக்கம்")
    translation(world, original, world.egypt)
    world.configure(needs_english=False)
    hindi = world.approved(question_en=None, options_en=None)
    translation(world, hindi, english, question="What is tied on?", options=["1", "2", "3", "4"])
    path = tmp_path / f"items.{format}"
    assert counts(imported(world, exported(world.project, path), locale=None)) == (0, 5, 0)
    assert counts(imported(world, exported(world.project, path), locale=None, update=True)) == (0, 5, 0)
    assert counts(imported(other, exported(world.project, path), locale=None, state="approved")) == (5, 0, 0)

    def without_ids(project):
        records = {record.id: record.as_dict() for record in current_records(project.items.all())}
        asked = {key: each["question"] for key, each in records.items()}
        return {
            each["question"]: each
            | {"id": None, "original_id": asked.get(each.get("original_id"))}
            | {"source": each["source"] and each["source"] | {"id": None}}
            for each in records.values()
        }

    assert without_ids(other.project) == without_ids(world.project)
    assert other.project.items.filter(IN_STEP).count() == 5


def test_an_export_of_approved_items_has_no_translation_that_is_out_of_step(world, tamil, tmp_path):
    translation(world, world.submitted(), tamil)
    assert not exported(world.project, tmp_path / "a.jsonl").read()
    assert len(exported(world.project, tmp_path / "a.jsonl", "all").readlines()) == 2


def test_an_update_finds_a_translation_beside_its_original_or_by_its_originals_id(world, tamil):
    imported(world, lines(family(1), family(2)))
    edited = family(1)
    edited["ta"]["question"] += " புதிய"
    updates = [
        imported(world, lines(edited, family(2)), update=True),
        imported(
            world, lines(words("ar", "2 جديد", id="q2")), update=True, translations=True, locale=world.egypt
        ),
        imported(world, lines({"id": "q2", "difficulty": "hard"}), update=True, locale=None),
    ]
    assert [[(line.item.locale.code, line.refusal) for line in batch.lines.all()] for batch in updates] == [
        [("IN-ta", "")],
        [("EG-ar", "")],
        [("IN-hi", "")],
    ]
    assert draft_record(tamil.items.earliest("pk")).native.question.endswith("புதிய")
    assert world.egypt.items.latest("pk").difficulty == "hard"


def test_an_update_that_reorders_every_language_keeps_each_key_right(world, tamil):
    imported(world, lines(family(1)), state="approved")
    moved = family(1, answer="C")
    for side in ("hi", "en", "ta", "ar"):
        moved[side]["options"] = moved[side]["options"][::-1]
    batch = imported(world, lines(moved), update=True)
    assert (batch.updated, *counts(batch)) == (1, 0, 2, 0)
    record = draft_record(tamil.items.get())
    assert (record.native.options, record.answer) == (WORDS["ta"][1][::-1], "C")
