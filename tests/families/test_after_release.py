"""Errata and takedowns reach every language of a family."""

import pytest

from annotation.families.holding import report_fault
from annotation.items.drafts import save_draft
from annotation.items.sending import reopen_item, submit_item
from annotation.models import Draft, Event, Item, MachineDraft, Rendition
from evaluation.results.corrections import corrections
from exports.errata.entries import errata, report_erratum
from exports.errata.withdrawals import withdraw_erratum
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from tests.translating import translation


@pytest.fixture
def family(world):
    original = world.approved()
    return original, *(translation(world, original, at) for at in (world.egypt, world.add_locale("FR", "fr")))


def release(world, name="v1", *locales):
    return freeze_release(world.admin, world.project, name, filters={"locales": [*locales]})


def listed(release):
    return sorted((entry.item, *entry.defects, entry.status) for entry in errata(release))


def each(items, *facts):
    return sorted((item.public_id, *facts) for item in items)


def test_a_reported_key_reaches_every_language_and_is_withdrawn_from_all(world, family):
    original, arabic, french = family
    whole, in_french = release(world), release(world, "v2", "FR-fr")
    entry = report_erratum(world.admin, whole, arabic.public_id, ["wrong-key"])
    assert entry.item == arabic.public_id and Item.objects.get(pk=original.pk).state == "in_review"
    assert listed(whole) == each(family, "wrong-key", "open")
    assert listed(in_french) == each([french], "wrong-key", "open")
    withdraw_erratum(world.admin, in_french, entry.id, "A slip")
    assert listed(whole) == [] and Item.objects.get(pk=original.pk).state == "approved"


def test_an_unfaithful_translation_is_an_erratum_of_its_language(world, family):
    original, arabic, _french = family
    whole = release(world)
    for item in (arabic, original):
        report_erratum(world.admin, whole, item.public_id, ["bad-translation"])
    assert listed(whole) == each([arabic, original], "bad-translation", "open")


def test_a_key_that_a_later_translator_faults_is_rescored_in_every_language(world, family):
    original, _arabic, french = family
    whole, in_french = release(world), release(world, "v2", "FR-fr")
    tamil = translation(world, original, world.add_locale("IN", "ta"), "changes_requested")
    report_fault(tamil.author, tamil, ["wrong-key"], "It is the first.")
    assert listed(whole) == each(family, "wrong-key", "open")
    assert corrections(in_french) == {french.public_id: None}
    submit_item(world.annotator, save_draft(world.annotator, original, {"answer_index": 0}))
    world.review()
    assert listed(whole) == each(family, "wrong-key", "fixed")
    for held in (whole, in_french):
        keys = corrections(held)
        right = {row.record["language"]: row.record["options"][keys[row.record["id"]]] for row in held.held()}
        assert right.items() <= {"hi": "मंजीरा", "ar": "مانجيرا", "fr": "Manjira"}.items()


def test_a_validators_finding_in_one_language_is_listed_once_for_each(world, family):
    whole = release(world)
    reopen_item(world.admin, family[1], "Look again.", "in_review")
    world.review("revise", world.foreigner, defects=["no-right-option"])
    assert listed(whole) == each(family, "no-right-option", "open")


def test_a_takedown_of_one_language_erases_them_all(world, family):
    original, arabic, _french = family
    translation(world, original, world.add_locale("IN", "ta"), "in_translation")
    whole = release(world)
    report_fault(arabic.author, arabic, ["off-topic"], "Grelots are not dance.")
    MachineDraft.objects.create(
        item=arabic, language="ar", text={"options": ["غونغرو"]}, created_by=world.admin
    )

    def found():
        stored = str([list(model.objects.values()) for model in (Rendition, Draft, Event, MachineDraft)])
        return [word for word in ("घुँघरू", "غونغرو", "Grelots") if word in stored]

    assert len(found()) == 3
    take_down(world.admin, world.project, "question", arabic.public_id, "A court order")
    assert found() == [] and not whole.held().exists()
    assert {item.state for item in Item.objects.all()} == {"withdrawn"}
