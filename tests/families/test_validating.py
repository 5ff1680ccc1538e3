"""A translation is answered by itself, and a family is one thing for blindness."""

import pytest
from django.core.exceptions import ValidationError

from annotation import access
from annotation.core.errors import Conflict
from annotation.items.drafts import refresh_findings
from annotation.items.fixes import accept_fix
from annotation.items.records import draft_record
from annotation.models import Contribution, Item, Project
from exports.releases.selection import preview
from review.quality.gold import make_gold
from review.quality.samples import Design, draw_sample
from review.quality.sending_back import send_back
from review.reviewing.verdicts import record_verdict
from review.stages import VALIDATION
from tests.translating import WORDS, translation
from tests.world import PromptWorld, picture


def test_the_original_is_shown_only_after_the_answer(world):
    original = world.approved(source=world.source(image=picture(), licence="CC0-1.0"))
    translation(world, original, world.egypt, "in_review")
    api, browser = world.api(world.foreigner), world.browser(world.foreigner)
    claim = api.post(f"/api/projects/{world.slug}/claims/").json()
    blind = browser.get(f"/claims/{claim['id']}/").text + str(claim)
    assert "غونغرو" in blind and not any(word in blind for word in ("घुँघरू", "Ghungroo", original.public_id))
    assert browser.get(claim["image_url"]).status_code == 200
    told = api.post(f"/api/claims/{claim['id']}/answer/", {"choice": 0}).json()
    key, shown = told["answer_index"], told["original"]
    assert (claim["options"][key], shown["options"][key], shown["options_en"][key]) == (
        "غونغرو",
        "घुँघरू",
        "Ghungroo",
    )
    page = browser.get(f"/claims/{claim['id']}/").text
    assert "घुँघरू" in page and 'value="bad-translation"' in page
    assert 'name="fix-answer_index"' not in page and 'name="difficulty"' not in page


def test_an_open_prompt_comes_with_its_original(db):
    world = PromptWorld()
    original = world.approved()
    words = {"question": "هل أهدي هذا لمضيفي؟", "norm": "الجلد ليس هدية لائقة.", "good_reply": "يقترح غيرها."}
    translation(world, original, world.egypt, "in_review", **words)
    claim = world.api(world.foreigner).post(f"/api/projects/{world.slug}/claims/").json()
    assert claim["original"]["norm_en"] == original.draft.text["norm_en"]
    assert "leather" in world.browser(world.foreigner).get(f"/claims/{claim['id']}/").text


def test_a_fix_mends_words_and_never_the_key(world):
    translation(world, world.approved(), world.egypt, "in_review")
    claim, options = world.answered(world.foreigner), WORDS["ar"][1]
    for refused in ({"fix": {"answer_index": 0}}, {"fix": {"options": options[:3]}}, {"difficulty": "hard"}):
        with pytest.raises(ValidationError):
            record_verdict(world.foreigner, claim, "revise", note="Mend it.", **refused)
    fix = {"options": [*options[:3], "طبل"]}
    assert record_verdict(world.foreigner, claim, "revise", fix={**fix, "answer_index": 1}).fix == fix
    arabic = claim.revision.item
    mended = draft_record(accept_fix(arabic.author, arabic))
    assert (mended.native.options, mended.answer_index) == (fix["options"], 1)


def test_nobody_validates_a_family_that_they_worked_on(world):
    original, france = world.approved(), world.add_locale("FR", "fr")
    arabic = translation(world, original, world.egypt, "in_review", by=world.foreigner)
    translation(world, original, france)
    waiting = translation(world, original, world.add_locale("IN", "ta"), "in_translation")
    polyglots = [world.person(name, ["validator"], world.egypt) for name in ("annotator", "fr-fr-annotator")]
    assert not any(world.claim(each) for each in (world.foreigner, *polyglots))
    assert list(VALIDATION.unstaffed(world.project)) == [arabic]
    # Asking for a translation is not writing it.
    world.person("admin", ["validator"], world.egypt)
    claim = world.answered(world.admin)
    Contribution.objects.create(item=waiting, user=world.admin)
    with pytest.raises(Conflict):
        record_verdict(world.admin, claim, "approve")


def test_a_key_that_was_seen_in_another_language_makes_no_blind_answer(world):
    original = world.approved()
    world.configure(quorum=2)
    translation(world, original, world.egypt, "in_review")
    world.person("validator", ["validator"], world.egypt)
    assert [world.answered(each).first_exposure for each in (world.validator, world.foreigner)] == [
        False,
        True,
    ]


def test_a_seal_covers_every_language(world):
    original = world.approved()
    french = translation(world, original, world.add_locale("FR", "fr"))
    arabic = translation(world, original, world.egypt, "in_review")
    world.person("analyst", ["validator"], world.egypt)
    draw_sample(world.admin, world.project, Design(size=1, limits={"locale": "FR-fr"}))
    api, urls = (
        world.api(world.analyst),
        [f"/api/items/{each.public_id}/" for each in (original, french, arabic)],
    )
    assert [api.get(url).status_code for url in urls] == [403] * 3
    assert world.claim(world.analyst) is None
    world.answered(world.analyst, stage="spot_check")
    assert [api.get(url).status_code for url in urls] == [200] * 3


def test_a_spot_check_draws_one_language_of_a_family_and_sends_all_back(world):
    originals = [world.approved(), world.approved()]
    items = [*originals, *(translation(world, each, world.egypt) for each in originals)]
    sample = draw_sample(world.admin, world.project, Design(size=2))
    assert sample.population_size == 2
    assert {draw.item.family_id for draw in sample.drawn.all()} == {each.pk for each in originals}
    late = translation(world, originals[0], world.add_locale("FR", "fr"))
    world.review("revise", world.analyst, "spot_check", defects=["bad-translation"])
    world.review("approve", world.analyst, "spot_check")
    send_back(world.admin, sample)
    assert list(Item.objects.filter(state="approved")) == [late]
    assert Item.objects.filter(state="in_review").count() == len(items) - 1


def test_gold_takes_the_family_out_of_the_benchmark_and_tests_each_language(world):
    original, other = world.approved(), world.approved()
    arabic = translation(world, original, world.egypt)
    with pytest.raises(Conflict):
        make_gold(world.admin, arabic)
    make_gold(world.admin, original)
    assert preview(world.admin, world.project, {}).held[arabic.public_id] == "original_held"
    make_gold(world.admin, arabic, "bad-translation", {"question": "ماذا يأكل راقصو الكاثاك؟"})
    real = translation(world, other, world.egypt, "in_review")
    Project.objects.update(gold_percent=100)
    world.person("validator", ["validator"], world.egypt)
    claim = world.answered(world.foreigner)
    assert claim.revision.item.copy_of == arabic
    page = world.browser(world.foreigner).get(f"/claims/{claim.pk}/").text
    assert "घुँघरू" in page and 'name="fix-answer_index"' not in page
    record_verdict(world.foreigner, claim, "revise", defects=["wrong-key"])
    assert Item.objects.get(pk=original.pk).state == "approved"
    assert world.browser(world.foreigner).get(f"/items/{claim.revision.item.public_id}/").status_code == 200
    # This one validated the Hindi.
    assert world.claim(world.validator).revision.item == real


def test_a_translation_that_repeats_another_with_another_key_is_only_warned(world):
    first, second = world.approved(), world.approved(answer_index=2)
    words = dict(zip(("question", "options"), WORDS["ar"], strict=True))
    earlier = translation(world, first, world.egypt, **words)
    later = translation(world, second, world.egypt, "changes_requested", **words)
    findings = refresh_findings(access.get_member(later.author, world.project.pk), later, draft_record(later))
    assert [(each.code, each.is_error) for each in findings if each.other == earlier.public_id] == [
        ("duplicate-item", False)
    ]
