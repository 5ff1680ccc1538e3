"""Defects found in released items. They are listed beside a release, and never change its files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import CharField, Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.core.defects import Defect, defects_of
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.lineage import lineages, reviewed
from annotation.items.objections import raise_objection
from annotation.items.states import lock_item
from annotation.models import Phase, Role, State, User, Verb
from exports.errata.key_changes import AskedRevision, Story, approvals, stories
from exports.models import Erratum, ErratumWithdrawal, Release
from review.models import Verdict
from review.quality.evidence import defects_found

REPORT, KEY_CHANGE = "report", "key_change"
# What mending a typo can put right.
OF_WORDING = {Defect.UNCLEAR_QUESTION, Defect.UNCLEAR_OPTIONS, Defect.BAD_TRANSLATION}


class Status(models.TextChoices):
    OPEN = "open", gettext_lazy("Open")
    FIXED = "fixed", gettext_lazy("Fixed in a later revision")
    OVERRULED = "overruled", gettext_lazy("Overruled by a later review")
    WITHDRAWN = "withdrawn", gettext_lazy("Withdrawn")


@dataclass
class ErratumEntry:
    """`found_by` is a stage of review, "report" or "key_change". `reason` is why it was withdrawn."""

    id: str
    item: str
    defects: list[str]
    found_by: str
    found_at: datetime
    note: str
    status: Status = Status.OPEN
    closed_at: datetime | None = None
    reason: str = ""

    @property
    def labels(self) -> list[str]:
        return [str(Defect(code).label) for code in self.defects]

    @property
    def stands(self) -> bool:
        """A fix reaches later releases only, so this one still has the defect."""
        return self.status in (Status.OPEN, Status.FIXED)


def errata(release: Release, *, notes: bool = False, every: bool = False) -> list[ErratumEntry]:
    """Newest first: those that stand or, with `every`, also those that were overruled or withdrawn.

    Notes are for the team alone: one may give a key away, or name a person.
    """
    found = [
        entry
        for entry in _entries(release)
        if entry.stands or (every and entry.closed_at and entry.closed_at >= release.frozen_at)
    ]
    for entry in [] if notes else found:
        entry.note = entry.reason = ""
    return sorted(found, key=lambda entry: (entry.found_at, entry.item), reverse=True)


@transaction.atomic
def report_erratum(
    actor: User, release: Release, item: str, defects: Iterable[str], note: str = ""
) -> ErratumEntry:
    """It is listed beside every release that holds the same lineage, and the item goes back to review."""
    access.get_member(actor, release.project_id).require(Role.ADMIN, Role.ANALYST)
    held = release.held().filter(item__public_id=clean_text("item", item, 100).strip()).first()
    if not held:
        raise ValidationError({"item": _("This release holds no item with this id.")})
    codes = sorted(set(defects))
    known = defects_of(release.item_kind)
    if not codes or not set(codes) <= set(known):
        raise ValidationError({"defects": _("Choose among: %s.") % ", ".join(known)})
    note = clean_text("note", note, MAX_NOTE)
    locked = lock_item(held.item_id)
    facts = {"revision_id": held.revision_id, "defects": codes, "note": note}
    repeated = open_reports().filter(**facts).first()
    erratum = repeated or Erratum.objects.create(created_by=actor, **facts)
    name = f"{REPORT}-{erratum.pk}"
    if not repeated:
        record_event(actor, locked, Verb.ERRATUM_REPORTED, erratum=erratum.pk)
    if locked.phase != Phase.GOLD and (not repeated or locked.state == State.APPROVED):
        told = _("Reported in the release %(release)s. %(note)s") % {"release": release, "note": note}
        about = {"report": name, "checked_revision": held.revision.number}
        raise_objection(actor, locked, note=told.strip(), defects=codes, **about)
    return ErratumEntry(name, locked.public_id, codes, REPORT, erratum.created_at, note)


def open_reports() -> QuerySet[Erratum]:
    """Those that neither an approval nor a withdrawal has answered."""
    approved = approvals().filter(item=OuterRef("revision__item"), created_at__gt=OuterRef("created_at"))
    own_id = Concat(Value(f"{REPORT}-"), Cast(OuterRef("pk"), CharField()))
    return Erratum.objects.filter(
        ~Exists(approved), ~Exists(ErratumWithdrawal.objects.filter(erratum=own_id))
    )


def _entries(release: Release) -> Iterator[ErratumEntry]:
    held = release.held().order_by()
    verdicts = defects_found(held.values("revision")).filter(created_at__gte=release.frozen_at)
    reports = Erratum.objects.filter(revision__in=lineages(held.values("revision")))
    found = _by_lineage(verdicts, reports)
    touched = held.alias(now=reviewed("item__revision"), then=reviewed()).filter(
        ~Q(now=F("then"))
        | Q(item__in=verdicts.values("claim__revision__item"))
        | Q(item__in=reports.values("revision__item"))
    )
    pins = list(touched.values_list("item", "item__public_id", "revision", reviewed()))
    told = stories(touched.values("item"))
    withdrawn = ErratumWithdrawal.objects.filter(item__project=release.project_id)
    withdrawals = {each.erratum: each for each in withdrawn}
    for item, public_id, revision, lineage in pins:
        for entry in found[lineage]:
            _follow_review(entry, revision, told[item])
            _follow_withdrawal(entry, withdrawals)
            yield entry
        said = any(entry.stands and Defect.WRONG_KEY in entry.defects for entry in found[lineage])
        if not said and (change := _key_change(public_id, revision, told[item])):
            _follow_withdrawal(change, withdrawals)
            yield change


def _by_lineage(verdicts: QuerySet[Verdict], reports: QuerySet[Erratum]) -> dict[int, list[ErratumEntry]]:
    found: dict[int, list[ErratumEntry]] = defaultdict(list)
    columns = ("pk", "defects", "created_at", "note")
    claimed = (reviewed("claim__revision"), "claim__revision__item__public_id", "claim__stage")
    for revision, item, stage, pk, defects, at, note in verdicts.values_list(*claimed, *columns):
        found[revision].append(ErratumEntry(f"verdict-{pk}", item, defects, stage, at, note))
    reported = reports.values_list(reviewed(), "revision__item__public_id", *columns)
    for revision, item, pk, defects, at, note in reported:
        found[revision].append(ErratumEntry(f"{REPORT}-{pk}", item, defects, REPORT, at, note))
    return found


def _follow_review(entry: ErratumEntry, released: int, story: Story) -> None:
    """Whoever approves an item is shown every objection to it, so the next approval answers this one."""
    for at, version in story.approvals:
        if at > entry.found_at:
            was = story.versions[released]
            # A new explanation, tag or order of options mends no key: the approval confirms it.
            same_key = entry.defects == [Defect.WRONG_KEY] and story.key_among(version, was) == was.key
            unmended = version.reviewed_id == was.reviewed_id and not _amended_for(entry, was, version)
            entry.status = Status.OVERRULED if unmended or same_key else Status.FIXED
            entry.closed_at = at
            return


def _amended_for(entry: ErratumEntry, released: AskedRevision, approved: AskedRevision) -> bool:
    """Whether an amendment since the release can be what answered it."""
    reworded = (released.questions, released.options) != (approved.questions, approved.options)
    mendable = {Defect.WRONG_CATEGORY, *(OF_WORDING if reworded else ())}
    return approved is not released and not mendable.isdisjoint(entry.defects)


def _follow_withdrawal(entry: ErratumEntry, withdrawals: dict[str, ErratumWithdrawal]) -> None:
    if withdrawal := withdrawals.get(entry.id):
        entry.status, entry.closed_at, entry.reason = Status.WITHDRAWN, withdrawal.created_at, withdrawal.note


def _key_change(item: str, revision: int, story: Story) -> ErratumEntry | None:
    """The latest approval of another key than the released one, however the item came to be edited."""
    entry, previous = None, story.as_amended(story.versions[revision])
    released = previous
    for at, approved in (approval for approval in story.approvals if approval[1].pk > revision):
        version = story.as_amended(approved)
        if version.has_key_of(released):
            if entry and entry.stands:
                entry.status, entry.closed_at = Status.OVERRULED, at
        elif not (entry and entry.stands and version.has_key_of(previous)):
            note = _("The right option is now: %s") % " / ".join(map(version.answer, version.options))
            name = f"key-{revision}-{approved.pk}"
            entry = ErratumEntry(name, item, [Defect.WRONG_KEY.value], KEY_CHANGE, at, note, Status.FIXED, at)
        previous = version
    return entry
