"""Wording that depends on a comparison, a doubt or a run."""

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.pages.display import nav_link
from evaluation.audit.doubts import Doubts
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
    "results_downloads",
    "public_rows",
    "runs",
    "new_run",
    "import_predictions",
    "imported_predictions",
    "run",
    "mistakes",
    "baselines",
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
