"""Wording that depends on a comparison, a doubt or a run."""

from typing import Any

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.core.answer_formats import Grade
from annotation.pages.display import nav_link
from evaluation.audit.doubts import Doubts
from evaluation.protocol import Outcome
from evaluation.scores.comparisons import Difference

register = template.Library()


RESULTS_ROUTES = (
    "leaderboard",
    "breakdown",
    "language_gap",
    "compare_languages",
    "controls",
    "compare_models",
    "suspects",
    "audit_results",
    "audit_tags",
    "audit_scores",
    "results_downloads",
    "public_rows",
    "runs",
    "new_run",
    "import_predictions",
    "imported_predictions",
    "run",
    "mistakes",
    "baselines",
    "grading",
    "judgings",
    "new_judging",
    "judging",
    "judged_replies",
)


@register.simple_tag(takes_context=True)
def results_link(context: template.Context) -> SafeString:
    return nav_link(context, "results", _("Results"), *RESULTS_ROUTES)


@register.simple_tag
def which_is_better(test: Difference, first: str, second: str) -> str:
    if not test.significant:
        return _("These answers do not show that either is better.")
    return _("%(model)s is better.") % {"model": first if test.difference > 0 else second}


@register.filter
def grade_label(prediction: Any) -> str:
    """For a typed answer, in a row of `evaluation.runs.stored.in_order`."""
    if prediction.outcome != Outcome.ANSWERED:
        return _("The reply holds no answer.")
    if prediction.correct:
        return _("It matches an accepted answer.")
    right = prediction.given == Grade.RIGHT
    if prediction.by_person:
        return _("Right, says a validator.") if right else _("Wrong, says a validator.")
    if prediction.by_judges:
        return (
            _("Right, say the judges (model-labelled).")
            if right
            else _("Wrong, say the judges (model-labelled).")
        )
    return (
        _("It has no grade yet.") if prediction.by_judges is None else _("It waits for a validator's grade.")
    )


@register.filter
def lead_label(lead: Difference) -> str:
    if not lead.significant:
        return _("Not clear")
    return _("Clear") if lead.difference > 0 else _("Behind on shared questions")


@register.simple_tag
def why_no_doubts(doubts: Doubts, shows_decided: bool) -> str:
    if shows_decided:
        return _("No doubt has been dismissed, reopened or audited.")
    if doubts.decided:
        return _("Every doubt has been dismissed, reopened or audited.")
    return _(
        "No question is in doubt. It takes at least two models that are clearly above chance to raise one."
    )
