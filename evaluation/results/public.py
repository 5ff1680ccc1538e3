"""The leaderboard on a release's public page.

Whoever made a row knows its answers, so its total tells them something about the keys, and two totals
tell them about the answers that differ. While a test is hidden, totals are therefore rounded, and are
only of many questions, and rows may not differ in only a few. Typed answers then get no total: anyone can
write answers that are sure to be wrong, and so leave a total that is about one key.
"""

import math
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.access import require_admin
from annotation.activity.events import record_event
from annotation.core.answer_formats import FORMATS, Format
from annotation.core.errors import Conflict
from annotation.models import User, Verb
from annotation.projects.configuration import lock_project
from evaluation import access, scores
from evaluation.models import LeaderboardRow, Run
from evaluation.results.answers import Results
from evaluation.runs.scope import MODALITIES
from evaluation.scores import Answers
from evaluation.scores.answers import grouped
from evaluation.scores.items import NO_OPTION
from exports.models import TEST, Release

# Both count keys: a question and its translations are one.
SMALLEST_GROUP = 100
SMALLEST_DIFFERENCE = 10
# In thousandths. A total is rounded to the first of these that is worth so many questions.
STEPS, QUESTIONS_A_STEP = (1, 2, 5, 10, 20, 50), 5
# For each key, how often each option was chosen, by its position in the revision.
Choices = dict[str, dict[str, int]]


def board_name(modality: str, format: Format) -> str:
    return "_".join([modality, *format.mark.values()])


BOARDS = {
    board_name(modality, format): (modality, format) for format in FORMATS.values() for modality in MODALITIES
}


class Row(NamedTuple):
    run: Run
    total: dict[str, Any]


def public_boards(release: Release) -> dict[str, list[Row]]:
    """Ties go by name, or the order would tell what the rounding hides."""
    rows = shown_rows(release).filter(run__hidden=False).select_related("run")
    boards = {name: [Row(row.run, row.totals[name]) for row in rows if name in row.totals] for name in BOARDS}
    return {
        name: sorted(board, key=lambda row: (-row.total["accuracy"], row.run.label))
        for name, board in boards.items()
        if board
    }


def shown_rows(release: Release) -> QuerySet[LeaderboardRow]:
    return LeaderboardRow.objects.filter(run__release=release, shown=True)


def publishable(release: Release) -> list[Run]:
    """Runs that are done never change, so their totals need not."""
    runs = access.runs(release).filter(state=Run.State.DONE, hidden=False).order_by("label")
    return [run for run in runs if not run.scope.get("limit")]


def is_guarded(release: Release) -> bool:
    """Its own hidden test may have ended while another release still withholds the same keys."""
    return release.withhold_keys and any(each.has_hidden_test for each in release.project.releases.all())


def publish_rows(actor: User, release: Release, runs: Collection[int]) -> None:
    """These runs, and no others, are shown while the release is published."""
    project = require_admin(actor, release.project_id).project
    known = {run.pk: run for run in publishable(release)}
    if unknown := sorted(set(runs) - set(known)):
        message = _("Run %(id)d is not a finished run of this release, or has a limit, or is left out.")
        raise ValidationError({"runs": message % {"id": unknown[0]}})
    ever = LeaderboardRow.objects.filter(run__release__project=project).select_related("run__release")
    # Scoring is slow, so it happens before the lock is taken.
    earlier = {row.pk: row.run for row in ever.all()}
    new = _new_rows(release, [known[pk] for pk in sorted(set(runs) - set(earlier))], earlier.values())
    typed = {} if is_guarded(release) else {pk: _typed_totals(release, known[pk]) for pk in runs}
    with transaction.atomic():
        lock_project(project)
        if ever.count() != len(earlier):
            raise Conflict(_("Someone else published a row at this very moment. Choose again."))
        if set(shown_rows(release).values_list("pk", flat=True)) != set(runs):
            LeaderboardRow.objects.bulk_create(new)
            shown_rows(release).update(shown=False)
            ever.filter(pk__in=runs).update(shown=True)
            record_event(actor, project, Verb.LEADERBOARD_CHANGED, release=release.pk, runs=sorted(set(runs)))
        # Grades come in after a run is done, so each saving brings these up to date.
        for row in LeaderboardRow.objects.filter(pk__in=[pk for pk in typed if typed[pk]]):
            row.totals |= typed[row.pk]
            row.save(update_fields=["totals"])


def _new_rows(release: Release, runs: list[Run], earlier: Collection[Run]) -> list[LeaderboardRow]:
    if not runs:
        return []
    hidden, rows = is_guarded(release), []
    # Other releases can hide the same keys.
    seen = [
        (run, board, choices)
        for other, others in grouped(earlier if hidden else [], lambda run: run.release).items()
        if other.withhold_keys
        for run, groups in _test_answers(other, others)
        for board, (_answers, choices) in groups.items()
    ]
    for run, groups in _test_answers(release, runs):
        totals = {}
        for board, (answers, choices) in groups.items():
            if not hidden:
                totals[board] = _total(answers, STEPS[0])
            elif len(stakes := _stakes(choices, {})) >= SMALLEST_GROUP and not _singles_out(stakes):
                _require_weak_shortcut(run, answers)
                _require_apart(run, choices, [(other, told) for other, of, told in seen if of == board])
                step = next(step for step in STEPS if step * len(stakes) >= 1000 * QUESTIONS_A_STEP)
                totals[board] = _total(answers, step)
                seen.append((run, board, choices))
        if not totals and (hidden or not _typed_totals(release, run)):
            message = _(
                "“%(model)s” chose an option on too few test questions. While keys are withheld, a total"
                " needs %(least)d text questions or %(least)d image questions of one format with options,"
                " so that it gives no key away."
            )
            raise ValidationError({"runs": message % {"model": run.label, "least": SMALLEST_GROUP}})
        rows.append(LeaderboardRow(run=run, totals=totals))
    return rows


def _test_answers(
    release: Release, runs: list[Run]
) -> Iterator[tuple[Run, dict[str, tuple[Answers, Choices]]]]:
    """Options by board. The dev split is left out: its keys are known, so it would only pad a group."""
    chosen = [each for each in Results(release, runs=runs).by_format() if each.format.has_options]
    orders = dict(release.held().filter(split=TEST).values_list("item__public_id", "option_order"))
    for run in runs:
        groups = _by_board(chosen, run, orders)
        yield run, {name: (each, _choices(each, orders)) for name, each in groups.items()}


def _typed_totals(release: Release, run: Run) -> dict[str, dict[str, Any]]:
    typed = [each for each in Results(release, runs=[run]).by_format() if not each.format.has_options]
    tested = release.held().filter(split=TEST).values_list("item__public_id", flat=True)
    return {name: _total(each, STEPS[0]) for name, each in _by_board(typed, run, tested).items()}


def _by_board(formats: list[Results], run: Run, items: Collection[str]) -> dict[str, Answers]:
    boards: dict[str, Answers] = {}
    for results in formats:
        answers = results.of_models(labels=[run.label]).scored()
        tested = answers.where(answers.items.labels["id"].among(items)[answers.item])
        boards |= {board_name(name, results.format): own for name, own in tested.by("modality").items()}
    return boards


def _choices(answers: Answers, orders: dict[str, str]) -> Choices:
    """A total cannot tell in which language an option was chosen, and a blank is wrong whatever the key."""
    found: Choices = {}
    ids, families = (answers.items.labels[name].at(answers.item) for name in ("id", "family"))
    for item, family, option in zip(ids.codes, families.codes, answers.rows["option"], strict=True):
        if option != NO_OPTION:
            order = orders[ids.names[item]]
            counts = found.setdefault(families.names[family], dict.fromkeys(order, 0))
            counts[order[option]] = counts.get(order[option], 0) + 1
    return found


def _stakes(ours: Choices, theirs: Choices) -> list[int]:
    """By how many answers each key can move the gap between two totals, where it can at all.

    Choosing every option once, each in another language, earns the same whatever the key.
    """
    stakes = []
    for key in ours.keys() | theirs.keys():
        one, other = ours.get(key, {}), theirs.get(key, {})
        gaps = [one.get(option, 0) - other.get(option, 0) for option in one.keys() | other.keys()]
        stakes.append(max(gaps) - min(gaps))
    return [stake for stake in stakes if stake]


def _singles_out(stakes: list[int]) -> bool:
    """A key with many translations would stand out among a few without."""
    return sum(stakes) < SMALLEST_DIFFERENCE * max(stakes, default=0)


def _require_weak_shortcut(run: Run, answers: Answers) -> None:
    """Everyone knows a baseline's answers. With two options, a low score tells as much as a high one."""
    if run.model_class != "baseline":
        return
    score = scores.accuracy(answers)
    if abs((score.accuracy or 0) - (score.chance or 0)) > (1 - (score.chance or 0)) / 2:
        message = _(
            "“%(model)s” is so far from chance that its total would tell anyone most of the withheld keys."
        )
        raise ValidationError({"runs": message % {"model": run.label}})


def _require_apart(run: Run, choices: Choices, others: list[tuple[Run, Choices]]) -> None:
    for other, theirs in others:
        if _singles_out(stakes := _stakes(choices, theirs)):
            message = _(
                "“%(model)s” and “%(other)s” on %(release)s differ on only %(count)d of the test questions,"
                " so their totals together could give those keys away. Only one of them can be published."
            )
            details = {"model": run.label, "other": other.label, "release": other.release.name}
            raise ValidationError({"runs": message % (details | {"count": len(stakes)})})


def _total(answers: Answers, step: int) -> dict[str, Any]:
    """The limits are rounded too, outwards: the exact count could be worked out from them."""
    score = scores.accuracy(answers)
    accuracy, low, high = (
        round(1000 * (rate or 0) / step, 9) for rate in (score.accuracy, score.low, score.high)
    )
    steps = {"accuracy": round(accuracy), "low": math.floor(low), "high": math.ceil(high), "rounded_to": 1}
    rounded = {name: count * step / 1000 for name, count in steps.items()}
    counts = ("unmatched", "ungraded", "model_labelled") if isinstance(score, scores.TypedScore) else ()
    return {
        "n": score.n,
        "chance": score.chance,
        **rounded,
        **{name: getattr(score, name) for name in counts},
    }
