import pytest
from django.core.exceptions import ValidationError
from scipy.stats import binomtest

from evaluation.audit.opening import open_audit
from evaluation.audit.outcomes.corrected_release import freeze_corrected
from evaluation.audit.outcomes.progress import Progress, progress
from evaluation.audit.outcomes.remainder import bound, check_remainder
from evaluation.audit.outcomes.report import report_columns, report_lines
from evaluation.audit.outcomes.tag_rates import tag_rates
from exports.releases.freezing import freeze_release
from review.quality.results import result_of
from review.quality.samples import abandon_sample
from tests.exports.making import imported, records
from tests.formats.making import settled
from tests.translating import translation


def audited(world, **options):
    return open_audit(world.admin, freeze_release(world.admin, world.project, "v1", **options))


def test_the_bound_rests_on_a_finished_check_of_the_unreviewed_items_alone(world):
    imported(world, 44)
    audit = audited(world)
    imported(world, 2)
    reviewed = [world.review(stage="audit"), *(world.review("reject", stage="audit") for _ in range(3))]
    abandon_sample(world.admin, check_remainder(world.admin, audit, 5), "Too small.")
    sample = check_remainder(world.analyst, audit, 10)
    assert check_remainder(world.admin, audit, 20) == sample
    left = audit.release.items.exclude(item__in=reviewed).values_list("revision", flat=True)
    assert sample.population == {"": sorted(left)}
    for decision in ["revise", *["approve"] * 9]:
        assert bound(audit) is None
        world.review(decision, world.analyst, "spot_check")

    found, test = bound(audit), binomtest(1, 10, alternative="less")
    assert (found.items, found.defects) == (40, int(test.proportion_ci().high * 40) - 1)
    so_far = progress(audit)
    assert so_far.statuses == {"unreviewed": 30, "sound": 10, "defective": 4, "disputed": 0}
    assert so_far.hits == [False, True, True, True]
    whole, high = tag_rates(audit)[0], binomtest(1, 10).proportion_ci().high
    assert (whole.low, whole.high) == (4 / 44, (3 + int(high * 40)) / 44)
    assert not result_of(sample).can_send_back
    assert freeze_corrected(world.admin, audit, "v2").item_count == 40
    assert check_remainder(world.admin, audit).population_size == 30


def test_items_that_no_analyst_may_check_count_as_defective_in_the_bound(world):
    world.person("analyst", ["annotator"], world.india)
    world.approved(world.analyst)
    imported(world, 1)
    audit = audited(world)
    check_remainder(world.admin, audit)
    world.review(reviewer=world.analyst, stage="spot_check")
    assert (bound(audit).uncovered, bound(audit).rate) == (1, 0.5)
    with pytest.raises(ValidationError, match="No analyst may check"):
        check_remainder(world.admin, audit)


def test_a_question_counts_once_and_its_letters_are_those_of_the_release(world):
    french = world.add_locale("FR", "fr")
    for original in imported(world, 4):
        translation(world, original, french)
    audit = audited(world, balance_keys=True, withhold_keys=True, canary=True)
    fix = {"answer_index": 3, "question_en": "What does Shiva hold?"}
    item = world.review("revise", stage="audit", defects=["wrong-key"], fix=fix)
    line = next(line for line in report_lines(audit) if line["id"] == item.public_id)
    assert line["original_options_en"]["ABCD".index(line["corrected_answer"])] == "Damaru"
    assert (line["corrected_question_en"], line["corrected_options_en"]) == (fix["question_en"], None)
    assert tag_rates(audit)[0][2:5] == (4, 1, 1)
    corrected = freeze_corrected(world.admin, audit, "v2")
    assert corrected.balance_keys and corrected.withhold_keys and corrected.canary
    # The translation of the reworded question waits for its translator.
    assert len(records(corrected)) == 7


def test_a_long_curve_is_thinned_and_keeps_its_ends():
    so_far = Progress({}, 0, 0, [True] * 1000 + [False] * 9001)
    assert len(so_far.curve) <= 201 and so_far.curve[:: len(so_far.curve) - 1] == [(0, 0), (10001, 1000)]
    assert (so_far.recent_found, so_far.recent_reviewed) == (0, 50)


def test_the_report_holds_a_typed_key(world):
    item = settled(world, world.submitted(format="short_answer"))
    audit = audited(world)
    (line,) = report_lines(audit)
    assert list(line) == report_columns(audit) and "original_reference" not in line
    assert (line["original_answer"], line["original_accepted_en"]) == (None, item.draft.text["accepted_en"])
