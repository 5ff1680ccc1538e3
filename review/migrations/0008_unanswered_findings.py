"""0.1.0 showed no validator why a question was back, so one could be approved over a finding.

A finding was answered if its author was sent it and changed the question, if an adjudicator had it on
their screen, or if its finder later approved the question. Any other is raised again.
"""

from dataclasses import dataclass
from typing import Any

from django.db import migrations
from django.db.models import F, Q
from django.utils import timezone

OBJECTING = ("verdict_revise", "verdict_reject", "reopened")
# This reopened a whole batch, and found nothing in any one question.
BATCH_NOTE = "Its batch failed spot check"


@dataclass
class Finding:
    event: Any
    revision: int
    sent_to_author: bool = False
    # Whether today's review screen would list it.
    listed: bool = True


def raise_unanswered_findings(apps: Any, schema_editor: Any) -> None:
    Item, Event, Verdict, Gold = map(
        apps.get_model, ("annotation.Item", "annotation.Event", "review.Verdict", "review.Gold")
    )
    failed = Verdict.objects.filter(claim__stage="spot_check").exclude(decision="approve")
    Gold.objects.filter(item__revision__in=failed.values("claim__revision")).update(retired=True)
    columns = ("claim__revision__item", "claim__subject", "claim__revision__number")
    checked = {(item, int(sample)): number for item, sample, number in failed.values_list(*columns)}
    objections = Event.objects.filter(verb__in=OBJECTING).values("item")
    doubted = Q(pk__in=objections) | Q(pk__in=failed.values("claim__revision__item"))
    for pk, state in list(Item.objects.filter(doubted, phase="main").values_list("pk", "state")):
        findings = _unanswered(Event.objects.filter(item=pk).order_by("pk"), checked)
        hidden = [finding for finding in findings if not finding.listed]
        moved = {"state": "in_review"} if hidden and state in ("approved", "in_review") else {}
        if moved:
            Item.objects.filter(pk=pk).update(**moved, state_since=timezone.now(), round=F("round") + 1)
        for finding in hidden:
            event = finding.event
            said = {
                name: event.data[name] for name in ("stage", "note", "defects", "fix") if name in event.data
            }
            Event.objects.create(
                project_id=event.project_id,
                item_id=pk,
                actor_id=event.actor_id,
                verb="raised_again",
                data={**said, **moved, "checked_revision": finding.revision},
            )


def _unanswered(events: Any, checked: dict[tuple[int, int], int]) -> list[Finding]:
    findings: list[Finding] = []
    revision = 1
    for event in events:
        data = event.data
        revision = data.get("revision", revision)
        findings = [finding for finding in findings if not _answers(event, revision, finding)]
        if event.verb in OBJECTING and not data.get("note", "").startswith(BATCH_NOTE):
            findings.append(Finding(event, revision))
        elif event.verb == "spot_checked" and (number := checked.get((event.item_id, data["sample"]))):
            findings.append(Finding(event, number, listed=False))
        for finding in findings:
            if data.get("state") == "approved":
                finding.listed = False
            elif data.get("state") == "changes_requested" and finding.event.verb != "spot_checked":
                finding.sent_to_author = True
    return findings


def _answers(event: Any, revision: int, finding: Finding) -> bool:
    if finding.sent_to_author and revision > finding.revision:
        return True
    stages = (event.data.get("stage"), finding.event.data.get("stage"))
    adjudicated = stages == ("adjudication", "validation") and revision == finding.revision
    return adjudicated or (event.verb == "verdict_approve" and event.actor_id == finding.event.actor_id)


class Migration(migrations.Migration):
    dependencies = [("review", "0007_corrections_and_unplanted_gold")]

    operations = [migrations.RunPython(raise_unanswered_findings, migrations.RunPython.noop)]
