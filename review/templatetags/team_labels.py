"""Wording that depends on the state of onboarding, pay, progress or a spot check."""

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core import formatting
from annotation.pages.display import state_badge
from review.models import Decision
from review.models.pay import PayPeriod, Statement
from review.onboarding.checklist import Check
from review.progress.pace import Pace
from review.quality.results import Result
from review.templatetags.quality import goal, percent

register = template.Library()


@register.filter
def step_badge(check: Check) -> SafeString:
    if check.passed:
        return state_badge("active", _("Done"))
    if check.waived:
        return state_badge("in_review", _("Waived"))
    return state_badge("rejected", _("Not passed")) if check.failed else state_badge("", _("To do"))


@register.simple_tag
def payment_badge(period: PayPeriod, statement: Statement | None) -> SafeString:
    if statement and statement.written_off:
        return state_badge("withdrawn", _("Written off"))
    if payment := getattr(period, "payment", None):
        day = formatting.day(payment.paid_at)
        return state_badge("paid", _("Paid on %(day)s") % {"day": day})
    return state_badge("due", _("Not yet paid"))


@register.filter
def finish_label(pace: Pace) -> str:
    if pace.finish:
        return formatting.day(pace.finish)
    if not pace.counts.locale.target:
        return _("No target")
    return _("Not in sight") if pace.counts.remaining else _("Done")


@register.filter
def decision_tone(code: str) -> str:
    """The CSS class of the notice that holds a verdict."""
    return {Decision.APPROVE: "success", Decision.REVISE: "warning", Decision.REJECT: "error"}[Decision(code)]


@register.filter
def plan_in_words(result: Result) -> str:
    plan = result.plan
    if not plan and result.sample.max_rate:
        return _(
            "The groups are sampled unequally, so how many defects are allowed depends on where they fall."
        )
    if not plan:
        return _("With no goal, the result is a bound on the defect rate, and no pass or fail.")
    passing = _("The batch passes only with no defects.")
    if plan.allowed:
        passing = ngettext(
            "The batch passes with at most %(n)d defect.",
            "The batch passes with at most %(n)d defects.",
            plan.allowed,
        ) % {"n": plan.allowed}
    if plan.census:
        return " ".join((passing, _("Every item is checked, so the rate will be exact.")))
    chances = {"rate": goal(plan.good_rate), "chance": percent(plan.chance_good_passes)}
    return " ".join(
        (passing, _("A good batch, with %(rate)s defective, passes %(chance)s of the time.") % chances)
    )
