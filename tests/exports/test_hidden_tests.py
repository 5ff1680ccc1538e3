"""A withheld key stays withheld, whatever is frozen and published afterwards."""

import importlib
import json
import random
from collections import Counter

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation.core.errors import Conflict
from annotation.items.drafts import save_draft
from annotation.items.sending import withdraw_item
from annotation.sources.corrections import correct_source
from exports.models import Release
from exports.releases import contents, freezing, history, selection
from exports.releases.freezing import freeze_release
from exports.releases.publishing import end_hidden_test, publish_release
from review.quality.samples import Design, draw_sample
from tests.exports.making import built, imported, read_lines, records, sourced, unpacked
from tests.world import PASSAGE, question, together

API = "/api/projects/dance/"


def frozen(world, name, **options):
    """Ready to publish, without the time that a build takes."""
    release = freeze_release(world.admin, world.project, name, **options)
    Release.objects.filter(pk=release.pk).update(archives={variant: {} for variant in release.variants})
    return release


def published(world, name, **options):
    return publish_release(world.admin, frozen(world, name, **options), True)


def splits(release):
    return dict(release.held().values_list("item__public_id", "split"))


def seen_by_visitors(release):
    """The ids of the items with a key, and of those without."""
    shown = [json.loads(line) for line in contents.lines(release, release.published_variant)]
    return [{row["id"] for row in shown if bool(row["answer"]) == keyed} for keyed in (True, False)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.either_database
def test_no_sequence_of_growing_freezing_and_publishing_gives_a_withheld_key_away(world, seed):
    chance, done = random.Random(seed), Counter()
    releases, split_of, public, hidden = [], {}, set(), {}

    def grow():
        rows = [{"source": sourced(chance.randrange(40))} if chance.random() < 0.7 else {} for _ in range(8)]
        imported(world, rows, chance.choice([world.india, world.egypt]))

    def freeze():
        options = {"withhold_keys": chance.random() < 0.6, "dev_percent": chance.choice([0, 20, 40])}
        filters = chance.choice([{}, {}, {"locales": ["EG-ar"]}])
        preview = selection.preview(
            world.admin, world.project, filters, withhold_keys=options["withhold_keys"]
        )
        release = frozen(world, f"v{len(releases)}", filters=filters, seed=chance.randrange(9), **options)
        releases.append(release)
        assert (release.item_count, release.facts["held_back"]) == (preview.count, preview.reasons)
        assert not (release.withhold_keys and seen_by_visitors(release)[1] & public)
        if release.withhold_keys or "split" in records(release)[0]:
            split_of[release] = {
                name: record.get("split", "test")
                for record in records(release)
                for name in (record["id"], (record["source"] or {}).get("passage"))
                if name
            }
        now = {record["id"]: record.get("split", "test") for record in records(release)}
        for earlier in split_of.values():
            for names in (now, split_of.get(release, {})):
                assert all(earlier.get(name, split) == split for name, split in names.items())

    def publish():
        release = chance.choice(releases)
        release.refresh_from_db()
        keyed, withheld = seen_by_visitors(release)
        withheld = withheld if release.has_hidden_test else set()
        spoilt = keyed & set().union(*hidden.values()) | withheld & public
        try:
            publish_release(world.admin, release, True)
        except Conflict as refusal:
            assert all(item in str(refusal) for item in keyed & set().union(*hidden.values()))
            # Only a passage can be the cause otherwise, and a public variant never shows a hidden one.
            assert spoilt or not release.withhold_keys
            raise
        public.update(keyed)
        hidden[release] = withheld

    def unpublish():
        publish_release(world.admin, chance.choice(releases), False)

    def end():
        release = end_hidden_test(world.admin, chance.choice(releases))
        hidden.pop(release, None)
        if not release.has_dev:
            split_of.pop(release, None)

    grow()
    for _ in range(40):
        step = (
            chance.choices([grow, freeze, publish, unpublish, end], [2, 4, 4, 1, 1])[0]
            if releases
            else freeze
        )
        try:
            step()
            done[step] += 1
        except (Conflict, ValidationError):
            pass
        assert not public & set().union(*hidden.values())
    assert done[freeze] > 1 and done[publish]


def test_a_dev_split_after_a_hidden_test_takes_only_new_sources(world):
    imported(world, [{"source": sourced(n)} for n in range(7)])
    first = published(world, "v1.0", withhold_keys=True)
    with pytest.raises(ValidationError, match="none is left for a dev split"):
        frozen(world, "v1.1", withhold_keys=True, dev_percent=30)
    _sibling, *fresh = imported(world, [{"source": sourced(n)} for n in (0, 10, 11)])
    second = published(world, "v1.1", withhold_keys=True, dev_percent=30)
    assert seen_by_visitors(second)[0] == {item.public_id for item in fresh}
    assert splits(first).items() <= splits(second).items()


def test_a_dev_split_outlives_its_items_and_the_option_that_made_it(world, tmp_path):
    items = imported(world, [{"source": sourced(n)} for n in range(4)])
    first = frozen(world, "v1", dev_percent=50, omit_passages=True)
    place, gone = next(pair for pair in enumerate(items) if splits(first)[pair[1].public_id] == "dev")
    withdraw_item(world.admin, gone)
    (heir,) = imported(world, [{"source": sourced(place)}], world.egypt)
    second = built(world, "v2", withhold_keys=True)
    folder = unpacked(second, tmp_path / "v2", "public")
    written = {record["id"]: record["split"] for record in read_lines(folder / "items.jsonl")}
    assert written | {gone.public_id: "dev"} == splits(first) | {heir.public_id: "dev"}
    assert (folder / "tasks/lm_eval/data/en-dev.jsonl").exists()
    download = reverse("release_file", args=["dance", "v2", "public"])
    assert world.api(world.validator).get(download).status_code == 403


def test_a_public_key_goes_to_dev_or_is_held_back_but_is_never_withheld(world):
    whole = imported(world, 2)
    publish_release(world.admin, published(world, "whole"), False)
    with pytest.raises(ValidationError, match="No key can be withheld"):
        frozen(world, "never", withhold_keys=True)
    imported(world, 4, world.egypt)
    halves = published(world, "halves", dev_percent=50, filters={"locales": ["EG-ar"]})
    (new,) = imported(world, 1)
    preview = world.api(world.admin).post(f"{API}release-preview/", {"withhold_keys": True}).json()
    tested = {item for item, split in splits(halves).items() if split == "test"}
    assert {(row["id"], row["reason"]) for row in preview["held_items"]} == {
        (i, "key_public") for i in tested
    }
    keyed, withheld = seen_by_visitors(published(world, "hidden", withhold_keys=True))
    assert (keyed, withheld) == (
        {i.public_id for i in whole} | (set(splits(halves)) - tested),
        {new.public_id},
    )


def test_a_question_that_would_link_the_two_splits_is_held_back(world):
    names = ["0.png", "1.png"]
    imported(world, [{"source": sourced(n), "image": f"{n}.png"} for n in range(2)], pictures=names)
    first = frozen(world, "v1", dev_percent=50)
    imported(world, [{"source": sourced(0), "image": "1.png"}], pictures=names[1:])
    second = frozen(world, "v2", dev_percent=50)
    assert (splits(second), second.facts["held_back"]) == (splits(first), {"both_splits": 1})


def test_a_passage_of_a_hidden_test_is_not_published_with_another_question(world):
    (hidden,) = imported(world, [{"source": sourced(1)}])
    published(world, "v1", withhold_keys=True)
    imported(world, [{"source": sourced(1)}], world.egypt)
    with pytest.raises(Conflict, match=hidden.public_id):
        published(world, "v2", filters={"locales": ["EG-ar"]})
    assert published(world, "v3", filters={"locales": ["EG-ar"]}, omit_passages=True).published


def test_a_passage_spoils_a_hidden_test_whichever_is_published_first_and_in_any_version(world):
    (hidden,) = imported(world, [{"source": sourced(1), "difficulty": "hard"}])
    first = frozen(world, "hidden", withhold_keys=True)
    world.approved(source=correct_source(world.admin, hidden.source, passage="Passage 1, on ankle bells."))
    published(world, "easy", filters={"tags": {"difficulty": "easy"}})
    with pytest.raises(Conflict, match=hidden.public_id):
        publish_release(world.admin, first, True)
    (fresh,) = imported(world, 1)
    second = published(world, "again", withhold_keys=True)
    assert (splits(second), second.facts["held_back"]) == ({fresh.public_id: "test"}, {"key_public": 2})


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"answer_index": 2},
        {"question": "", "options": [], "options_en": ["Veena", "GHUNGROO", "Sitar", "Tabla"]},
    ],
)
def test_a_question_that_comes_back_under_a_new_id_is_known_by_its_wording(world, changes):
    (public,) = imported(world, [question(101)])
    published(world, "whole")
    withdraw_item(world.admin, public)
    (hidden,) = imported(world, [question(102)])
    published(world, "hidden", withhold_keys=True)
    withdraw_item(world.admin, hidden)
    dev, test = imported(world, [question(n, difficulty="hard", **changes) for n in (101, 102)], world.egypt)
    again = published(world, "again", withhold_keys=True)
    assert splits(again) == {dev.public_id: "dev", test.public_id: "test"}
    with pytest.raises(Conflict, match=hidden.public_id):
        published(world, "spoiler")


def test_questions_that_share_only_a_licence_can_be_split(world):
    imported(world, [{"source": {"licence": "CC0-1.0", "credit": "A data set"}}] * 4)
    assert Counter(splits(frozen(world, "v1", dev_percent=50)).values()) == {"dev": 2, "test": 2}


@pytest.mark.parametrize("door", ["page", "api", "command"])
def test_publishing_is_refused_until_the_hidden_test_is_ended(world, door, tmp_path, client):
    items = imported(world, 2)
    publish_release(world.admin, built(world, "v1", withhold_keys=True), True)
    built(world, "v2")
    browser, api = world.browser(world.admin), world.api(world.admin)

    def command(name, **flags):
        try:
            return call_command("release", project="dance", name=name, output=tmp_path / name, **flags) or ""
        except CommandError as refusal:
            return str(refusal)

    publish, end = {
        "page": (
            lambda: browser.post(reverse("publish_release", args=["dance", "v2"]), {"published": "yes"}).text,
            lambda: browser.post(reverse("end_hidden_test", args=["dance", "v1"])),
        ),
        "api": (
            lambda: api.patch(f"{API}releases/v2/", {"published": True}).text,
            lambda: api.post(f"{API}releases/v1/end-hidden-test/"),
        ),
        "command": (lambda: command("v2", publish=True), lambda: command("v1", end_hidden_test=True)),
    }[door]
    for told in (publish(), browser.get(reverse("release", args=["dance", "v2"])).text):
        assert all(item.public_id in told for item in items)
    assert client.get("/releases/dance/v2/").status_code == 404
    end(), end(), publish()
    assert client.get("/releases/dance/v2/").status_code == 200
    assert "hidden test was ended" in client.get("/releases/dance/v1/").text
    assert world.project.events.filter(verb="hidden_test_ended").count() == 1


def test_of_two_releases_that_spoil_each_other_only_one_is_published(live_world):
    world = live_world
    imported(world, 2)
    pair = [frozen(world, "hidden", withhold_keys=True), frozen(world, "whole")]
    together(*[lambda release=release: publish_release(world.admin, release, True) for release in pair])
    assert Release.objects.filter(published=True).count() == 1


def test_a_release_that_is_frozen_meanwhile_is_not_overlooked(world, monkeypatch):
    imported(world, 4)
    read_pins = freezing.read_pins

    def overtaken(candidates):
        monkeypatch.undo()
        frozen(world, "quick", dev_percent=50)
        return read_pins(candidates)

    monkeypatch.setattr(freezing, "read_pins", overtaken)
    with pytest.raises(Conflict, match="Freeze this one again"):
        frozen(world, "slow", dev_percent=50, seed=1)


def test_releases_of_the_first_version_count_as_history(world, monkeypatch):
    imported(world, 12)
    with monkeypatch.context() as forgetful:
        forgetful.setattr(history, "precedents", lambda project: [])
        first = published(world, "v1", withhold_keys=True, dev_percent=25)
        drifted = frozen(world, "v2", withhold_keys=True, dev_percent=50, seed=1)
    publish_release(world.admin, first, False)
    Release.objects.update(first_published_at=None)
    importlib.import_module("exports.migrations.0003_first_publishings").read_the_audit_log(apps, None)
    with pytest.raises(Conflict, match="that release v1 withholds"):
        publish_release(world.admin, drifted, True)
    assert splits(published(world, "v3", withhold_keys=True, dev_percent=50)) == splits(first)


def test_an_analyst_reaches_no_sampled_key_by_an_earlier_release_or_a_source(world):
    (sibling,) = imported(world, [{"source": sourced(1), "difficulty": "hard"}])
    built(world, "sibling")
    sampled = world.approved(source=world.source(passage=sibling.source.passage))
    publish_release(world.admin, built(world, "whole"), True)
    source, browser, api = sibling.source, world.browser(world.analyst), world.api(world.analyst)
    refused = [
        *(reverse("release_file", args=["dance", name, "full"]) for name in ("sibling", "whole")),
        *(reverse("source", args=[each.public_id]) for each in (source, sampled.source)),
        f"/api/sources/{source.public_id}/",
    ]
    listing = [
        reverse("sources", args=["dance"]),
        f"{API}sources/",
        reverse("item", args=[sibling.public_id]),
    ]
    listing += [f"{API}items/", f"/api/items/{sibling.public_id}/revisions/"]
    assert all(source.passage in browser.get(url).text for url in listing)
    assert all(browser.get(url).status_code == 200 for url in refused)
    sample = draw_sample(world.analyst, world.project, Design(size=1, limits={"author": "dance-annotator"}))
    assert sample.drawn.get().item == sampled
    assert not any(source.passage in browser.get(url).text for url in listing)
    assert all(browser.get(url).status_code == 403 for url in refused)
    assert api.get(f"{API}releases/whole/").json()["downloads"] == []
    world.answered(world.analyst, stage="spot_check")
    assert all(browser.get(url).status_code == 200 for url in refused)


def test_writing_or_reviewing_another_question_shows_an_analyst_no_sampled_passage(world):
    sampled, words = world.approved(source=world.source()), "so that every step is heard"
    # The analyst's other roles reach a later version of the passage.
    source = correct_source(world.annotator, sampled.source, passage=f"{PASSAGE} They are brass.")
    world.person("analyst", ["annotator", "validator"], world.india)
    own = world.draft(world.analyst, source=source, evidence=words)
    world.submitted(source=source, evidence=words)
    claim, browser = world.answered(world.analyst), world.browser(world.analyst)
    api, editor = world.api(world.analyst), reverse("editor", args=["dance", own.public_id])
    save_draft(world.analyst, own, {"explanation_en": "They ring."})

    def shown():
        replies = [
            browser.get(editor),
            browser.post(editor, {"version": 1, "question_en": "Stale?"}, HTTP_ACCEPT="application/json"),
            api.get(f"/api/items/{own.public_id}/"),
            browser.get(reverse("sources", args=["dance"])),
            browser.get(reverse("claim", args=[claim.pk])),
            api.post(f"/api/claims/{claim.pk}/answer/", {"choice": claim.order.index(claim.choice)}),
        ]
        assert [reply.status_code for reply in replies] == [200, 409, 200, 200, 200, 200]
        return [words in reply.text for reply in replies]

    assert all(shown())
    draw_sample(world.analyst, world.project, Design(size=1))
    assert not any(shown())
    check = world.answered(world.analyst, stage="spot_check")
    assert words in browser.get(reverse("claim", args=[check.pk])).text and all(shown())
