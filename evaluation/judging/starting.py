"""The rules for starting a judging."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import User, Verb
from annotation.models.base import fill
from evaluation.access import evaluator
from evaluation.endpoints import named_endpoints
from evaluation.judging.core.labels import FEWEST_JUDGES
from evaluation.judging.models import MOST_JUDGES, Judge, Judging
from evaluation.judging.progress import counted, progress
from evaluation.judging.scopes import REPLY_TOKENS, Replying, Voting
from evaluation.models import ModelEndpoint, Run
from evaluation.runs.scope import LANGUAGES, Scope, clean_scope, pinned
from evaluation.runs.starting import RunEstimate, cap_for, create_run, queue_run
from exports.models import Release
from exports.releases.building import lock_release

AUDIT_SHARE = 0.1
MOST_TOKENS = 16_384


@dataclass(frozen=True)
class JudgingPlan:
    release: Release
    model: ModelEndpoint
    judges: list[ModelEndpoint]
    scope: Replying
    # The fields of `Judging`.
    rules: dict[str, Any]
    max_requests: int | None
    # Replies, if the model takes no images and if it does.
    fewest: int
    most: int

    @property
    def estimates(self) -> list[RunEstimate]:
        """Requests without retries: the model's, then each judge's."""
        everyone = [self.model, *self.judges]
        return [
            RunEstimate(each.name, self.fewest, self.most, cap_for(each, self.max_requests))
            for each in everyone
        ]

    @property
    def audits(self) -> int:
        """About how many ratings people give if the judges agree on every reply."""
        return round(self.most * float(self.rules["audit_share"]))


def plan_judging(
    actor: User,
    release: Release,
    model: str,
    judges: Sequence[str],
    *,
    needed: int | None = None,
    audit_share: float = AUDIT_SHARE,
    seed: int = 0,
    languages: Iterable[str] = tuple(LANGUAGES),
    limit: int | None = None,
    max_tokens: int = REPLY_TOKENS,
    name_country: bool = False,
    max_requests: int | None = None,
) -> JudgingPlan:
    """Checks and counts, and changes nothing."""
    evaluator(actor, release.project_id)
    if release.project.item_kind.has_key:
        raise Conflict(_("These questions have a key, so they are scored and not judged."))
    [tested] = named_endpoints(release.project, "model", [model])
    panel = named_endpoints(release.project, "judges", judges)
    rules = gate_rules(judges_needed(panel, needed), audit_share, seed)
    if not 1 <= max_tokens <= MOST_TOKENS:
        raise ValidationError(
            {"max_tokens": _("The limit must be from 1 to %(most)d.") % {"most": MOST_TOKENS}}
        )
    asked = clean_scope(release, languages, limit=limit)
    scope = Replying(asked.languages, limit=limit, max_tokens=max_tokens, name_country=name_country)
    items, sees = pinned(release), tested.options.get("sees_images")
    counts = [scope.count(items, images=images) for images in ([False, True] if sees is None else [sees])]
    if not max(counts):
        raise ValidationError(_("This release has no such prompts. A text model gets none with a picture."))
    pictured = any(each.record.image for each in scope.choose(items, images=sees is not False))
    if pictured and (blind := [each.name for each in panel if each.options.get("sees_images") is False]):
        raise ValidationError({"judges": _("A judge must see the pictures: %s cannot.") % ", ".join(blind)})
    return JudgingPlan(release, tested, panel, scope, rules, max_requests, min(counts), max(counts))


def judges_needed(panel: Sequence[ModelEndpoint], needed: int | None) -> int:
    if not FEWEST_JUDGES <= len(panel) <= MOST_JUDGES:
        message = _("Choose from %(fewest)d to %(most)d different judges.")
        raise ValidationError({"judges": message % {"fewest": FEWEST_JUDGES, "most": MOST_JUDGES}})
    if needed is not None and not FEWEST_JUDGES <= needed <= len(panel):
        message = _("At least %(fewest)d judges must agree, and there are %(most)d.")
        raise ValidationError({"needed": message % {"fewest": FEWEST_JUDGES, "most": len(panel)}})
    return needed or len(panel)


def gate_rules(needed: int, audit_share: float, seed: int) -> dict[str, Any]:
    rules: dict[str, Any] = {"needed": needed, "audit_share": audit_share, "seed": seed}
    # Not left to the field's validators, which let NaN pass.
    if not 0 <= rules["audit_share"] <= 1:
        raise ValidationError({"audit_share": _("The share must be from 0 to 1.")})
    Judging(**rules).clean_fields(exclude=["release", "run", "created_by"])
    return rules


@transaction.atomic
def start_judging(actor: User, plan: JudgingPlan) -> Judging:
    """Asking again for one that is under way returns that one."""
    release = plan.release
    evaluator(actor, release.project_id)
    lock_release(release.pk)
    for alike in map(progress, counted(release.judgings.filter(run__endpoint=plan.model, **plan.rules))):
        same = [run.endpoint_id for run in alike.judges.values()] == [each.pk for each in plan.judges]
        if (
            same
            and alike.busy
            and not alike.judging.cancelled
            and alike.judging.run.scope == plan.scope.as_dict()
        ):
            return alike.judging
    run = endpoint_run(actor, release, plan.max_requests, plan.model, plan.model.name, plan.scope)
    judging = Judging(release=release, run=run, created_by=actor)
    fill(judging, plan.rules)
    judging.save()
    for position, judge in enumerate(plan.judges):
        scope = Voting(plan.scope.languages, replies=run.pk, position=position)
        voting = endpoint_run(
            actor, release, plan.max_requests, judge, f"{judge.name} judging {run.label}", scope
        )
        Judge.objects.create(judging=judging, position=position, name=judge.name, run=voting)
    queue_run(actor, run)
    record_event(
        actor, release.project, Verb.JUDGING_STARTED, judging=judging.pk, model=run.label, **plan.rules
    )
    return judging


def endpoint_run(
    actor: User, release: Release, max_requests: int | None, endpoint: ModelEndpoint, name: str, scope: Scope
) -> Run:
    copied = {name: getattr(endpoint, name) for name in ("spec", "options", "concurrency")}
    cap = cap_for(endpoint, max_requests)
    return create_run(actor, release, name, scope, endpoint=endpoint, max_requests=cap, **copied)
