import re
from collections import Counter

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse

from annotation.core.answer_formats import FORMATS, TRUE_FALSE
from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.items.states import move
from annotation.models import Item, State, Verb
from exports.errata.entries import errata
from exports.releases import comparing
from exports.releases.arranging import Slot, balanced_keys, dev_split
from exports.releases.freezing import freeze_release
from exports.releases.publishing import publish_release
from exports.takedowns.taking_down import take_down
from tests.exports.making import built, every_byte, imported, read_lines, records, sourced, unpacked
from tests.formats.making import FRENCH, families, settled
from tests.world import long_answer, short_answer

pytestmark = pytest.mark.django_db


def test_keys_are_even_within_each_number_of_options_whatever_the_statements_say():
    slots = [Slot(f"{n}-{at}", "IN", False, 0, n, False) for n in (2, 3, 5) for at in range(30)]
    slots += [Slot(f"true-{at}", "IN", False, 0, 2, True, TRUE_FALSE) for at in range(20)]
    keys = balanced_keys(slots, set(), "0")
    found = Counter((slot.options, key) for slot, key in zip(slots[:90], keys, strict=False))
    assert found == {(count, key): 30 // count for count in (2, 3, 5) for key in range(count)}
    assert set(keys[90:]) == {0}
    dev = dev_split(slots, [(at,) for at in range(len(slots))], 10, 0, {})
    assert Counter(slots[at].format.code for at in dev) == {"choice": 9, "true_false": 2}


def test_a_release_holds_every_format_and_its_public_variant_no_key_in_any_language(world, tmp_path):
    world.configure(fewest_options=3)
    three = {"options": ["क", "ख", "ग"], "options_en": ["Ka", "Kha", "Ga"]}
    imported(world, [three])
    families(world, world.add_locale("", "fr"))
    release = built(world, balance_keys=True, withhold_keys=True)
    assert release.formats == list(FORMATS.values())
    statements = [each for each in records(release) if each.get("format") == "true_false"]
    assert [(each["options"], each["answer"]) for each in statements] == [
        (["सही", "गलत"], "A"),
        (["Vrai", "Faux"], "A"),
    ]
    typed = (short_answer(), long_answer(), *FRENCH.values())
    keys = [
        key for each in typed for name, key in each.items() if re.match("accepted|reference|points", name)
    ]
    # The last of each list, as the first accepted answer is a word of other questions.
    secrets = [key[-1] if isinstance(key, list) else key for key in keys]
    folders = {variant: unpacked(release, tmp_path / variant, variant) for variant in release.variants}
    full, public = (every_byte(folders[variant]).decode(errors="ignore") for variant in ("full", "public"))
    assert len(secrets) == 9
    assert [(secret in full, secret in public) for secret in secrets] == [(True, False)] * 9
    sheet = (folders["full"] / "DATASHEET.md").read_text()
    assert "| Multiple choice, 3 options | 1 |" in sheet
    assert "for always saying so: 1 of 1" in sheet


@pytest.mark.parametrize(
    ("hindi", "accepted", "is_erratum"),
    [(["घुँघरू", "घुंघरू", "पायल"], ["Ghungroo", "Ankle bells", "Payal"], False), (["पायल"], ["Payal"], True)],
)
def test_dropping_an_accepted_answer_is_an_erratum_and_adding_one_is_not(world, hindi, accepted, is_erratum):
    item = settled(world, world.submitted(format="short_answer"))
    first = freeze_release(world.admin, world.project, "v1")
    with transaction.atomic():
        move(world.admin, item, State.CHANGES_REQUESTED, Verb.REOPENED)
    item = Item.objects.get(pk=item.pk)
    save_draft(world.annotator, item, {"accepted": hindi, "accepted_en": accepted}, version=item.version)
    settled(world, submit_item(world.annotator, item))
    second = freeze_release(world.admin, world.project, "v2")
    (detail,) = comparing.details(first, second, comparing.compare(first, second).differences)
    assert [(change.label, change.texts[1]) for change in detail.changes] == [
        ("Accepted answers", "\n".join(each)) for each in (hindi, accepted)
    ]
    assert [each.note for each in errata(first, notes=True)] == ["The key is now: पायल / Payal"] * is_erratum


def test_a_passage_that_is_part_of_its_question_is_released_with_it_or_neither_is(world, tmp_path):
    world.configure(passage_in_question=True)
    kept, _other, _unlicensed = imported(
        world, [{"source": sourced(1)}, {"source": sourced(2)}, {"source": sourced(3, licence="")}]
    )
    with pytest.raises(ValidationError, match="part of this project's questions"):
        freeze_release(world.admin, world.project, "bare", omit_passages=True)
    page = world.browser(world.admin).get(reverse("new_release", args=[world.slug])).content.decode()
    assert ("withhold_keys" in page, "omit_passages" in page) == (True, False)
    release = publish_release(world.admin, built(world, withhold_keys=True), True)
    assert release.facts["held_back"] == {"no_passage_licence": 1}
    shown = read_lines(unpacked(release, tmp_path / "public", "public") / "items.jsonl")
    assert [(each["source"]["passage"], each["answer"]) for each in shown] == [
        (sourced(number)["passage"], None) for number in (1, 2)
    ]
    # Its published passages spoil no later hidden test.
    assert freeze_release(world.admin, world.project, "v2", withhold_keys=True).item_count == 2
    world.configure(passage_in_question=False)
    take_down(world.admin, world.project, "passage", kept.public_id, "A court order.")
    release.refresh_from_db()
    assert (release.passage_in_question, release.item_count) == (True, 1)
