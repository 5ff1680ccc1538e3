"""Defects found in released items. They are listed beside a release, and never change its files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import CharField, Exists, F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Cast, Coalesce, Concat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.core.defects import Defect, defects_of
from annotation.families.holding import family_faults
from annotation.families.knowing import in_families
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.lineage import reviewed
from annotation.items.objections import raise_objection
from annotation.items.states import lock_item
from annotation.models import Event, Item, Phase, Revision, Role, State, User, Verb
from annotation.models.chunks import CHUNK
from annotation.models.verbs import THROUGH_TRANSLATION
from exports.errata.key_changes import AskedRevision, Story, approvals, stories
from exports.models import Erratum, ErratumWithdrawal, Release
from review.models import Verdict
from review.quality.evidence import defects_found

REPORT, KEY_CHANGE = "report", "key_change"
# What mending a typo can put right.
OF_WORDING = {Defect.UNCLEAR_QUESTION, Defect.UNCLEAR_OPTIONS, Defect.BAD_TRANSLATION}


class Status(models.TextChoices):
    OPEN = "open", pgettext_lazy("erratum", "Open")
    FIXED = "fixed", gettext_lazy("Fixed in a later revision")
    OVERRULED = "overruled", gettext_lazy("Overruled by a later review")
    WITHDRAWN = "withdrawn", gettext_lazy("Withdrawn")


@dataclass
class ErratumEntry:
    """`found_by` is a stage of review, "report", "translation" or "key_change"."""

    id: str
    item: str
    defects: list[str]
    found_by: str
    found_at: datetime
    note: str
    status: Status = Status.OPEN
    closed_at: datetime | None = None
    # Why it was withdrawn.
    reason: str = ""
    # On a translation, for an erratum that it shares with this original.
    original: str = ""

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
    """It is listed beside every release that holds the same lineage, and the item goes back to review.

    A fault in the question or its key is the original's, whichever language is named.
    """
    access.get_member(actor, release.project_id).require(Role.ADMIN, Role.ANALYST)
    held = release.held().filter(item__public_id=clean_text("item", item, 100).strip()).first()
    if not held:
        raise ValidationError({"item": _("This release holds no item with this id.")})
    codes = sorted(set(defects))
    known = defects_of(release.item_kind)
    if not codes or not set(codes) <= set(known):
        raise ValidationError({"defects": _("Choose among: %s.") % ", ".join(known)})
    note = clean_text("note", note, MAX_NOTE)
    faults = family_faults(codes) if held.item.original else []
    if own := [code for code in codes if code not in faults]:
        entry = _report(actor, release, held.revision, own, note)
    if faults:
        entry = _report(actor, release, pinned(release).get(item=held.item.family_id), faults, note)
        entry.item, entry.original = held.item.public_id, entry.item
    return entry


def _report(actor: User, release: Release, revision: Revision, codes: list[str], note: str) -> ErratumEntry:
    locked = lock_item(revision.item_id)
    facts = {"revision_id": revision.pk, "defects": codes, "note": note}
    repeated = open_reports().filter(**facts).first()
    erratum = repeated or Erratum.objects.create(created_by=actor, **facts)
    name = f"{REPORT}-{erratum.pk}"
    if not repeated:
        record_event(actor, locked, Verb.ERRATUM_REPORTED, erratum=erratum.pk)
    if locked.phase != Phase.GOLD and (not repeated or locked.state == State.APPROVED):
        told = _("Reported in the release %(release)s. %(note)s") % {"release": release, "note": note}
        about = {"report": name, "checked_revision": revision.number}
        raise_objection(actor, locked, note=told.strip(), defects=codes, **about)
    return ErratumEntry(name, locked.public_id, codes, REPORT, erratum.created_at, note)


def open_reports() -> QuerySet[Erratum]:
    """Those that neither an approval nor a withdrawal has answered."""
    approved = approvals().filter(item=OuterRef("revision__item"), created_at__gt=OuterRef("created_at"))
    own_id = Concat(Value(f"{REPORT}-"), Cast(OuterRef("pk"), CharField()))
    return Erratum.objects.filter(
        ~Exists(approved), ~Exists(ErratumWithdrawal.objects.filter(erratum=own_id))
    )


def pinned(release: Release) -> QuerySet[Revision]:
    """Those that it holds and, for a translation without its original, the original's of that time."""
    held = release.held().order_by()
    absent = Item.objects.filter(pk__in=held.values("item__original")).exclude(pk__in=held.values("item"))
    then = Revision.objects.filter(item=OuterRef("pk"), created_at__lte=release.frozen_at).order_by("-number")
    followed = absent.values_list(Subquery(then.values("pk")[:1]))
    return Revision.objects.filter(pk__in=held.values_list("revision").union(followed, all=True))


def _entries(release: Release) -> Iterator[ErratumEntry]:
    """An original's erratum is listed for each of its languages that the release holds."""
    found = list(_findings(release))
    rows = release.held().filter(in_families(sorted({item for item, _entry in found}), "item"))
    held, languages = set(), defaultdict(list)
    for item, original, public_id in rows.values_list("item", "item__original", "item__public_id"):
        held.add(item)
        languages[original].append(public_id)
    for item, entry in found:
        if item in held:
            yield entry
        if (faults := family_faults(entry.defects)) or not entry.defects:
            yield from (
                replace(entry, item=each, defects=faults, original=entry.item) for each in languages[item]
            )


def _findings(release: Release) -> Iterator[tuple[int, ErratumEntry]]:
    """Each with the id of the item that it is about."""
    # The whole project's, which are few. Only those of the release's lineages are looked up below.
    verdicts = defects_found(release.project_id).filter(created_at__gte=release.frozen_at)
    reports = Erratum.objects.filter(revision__item__project=release.project_id)
    faults = Event.objects.filter(
        project=release.project_id,
        verb__in=[Verb.REOPENED, Verb.OBJECTED],
        data__stage=THROUGH_TRANSLATION,
        created_at__gte=release.frozen_at,
    )
    found = _by_lineage(verdicts, reports, faults)
    touched = (
        pinned(release)
        .annotate(now=reviewed("item__revision"), then=Coalesce("amends", "pk"))
        .filter(
            ~Q(now=F("then"))
            | Q(item__in=verdicts.values("claim__revision__item"))
            | Q(item__in=reports.values("revision__item"))
            | Q(item__in=faults.values("item"))
        )
    )
    pins = list(touched.values_list("item", "item__public_id", "item__original", "pk", "then"))
    told: dict[int, Story] = {}
    for start in range(0, len(pins), CHUNK):
        told |= stories([item for item, *_rest in pins[start : start + CHUNK]])
    withdrawn = ErratumWithdrawal.objects.filter(item__project=release.project_id)
    withdrawals = {each.erratum: each for each in withdrawn}
    for item, public_id, original, revision, lineage in pins:
        for entry in _of_the_language(found[lineage]) if original else found[lineage]:
            _follow_review(entry, revision, told[item])
            _follow_withdrawal(entry, withdrawals)
            yield item, entry
        said = any(entry.stands and Defect.WRONG_KEY in entry.defects for entry in found[lineage])
        if not (said or original) and (change := _key_change(public_id, revision, told[item])):
            _follow_withdrawal(change, withdrawals)
            yield item, change


def _of_the_language(entries: list[ErratumEntry]) -> Iterator[ErratumEntry]:
    """What else was found in a translation was raised on its original, and is listed from there."""
    for entry in entries:
        faults = family_faults(entry.defects)
        if (own := [code for code in entry.defects if code not in faults]) or not faults:
            yield replace(entry, defects=own)


def _by_lineage(
    verdicts: QuerySet[Verdict], reports: QuerySet[Erratum], faults: QuerySet[Event]
) -> dict[int, list[ErratumEntry]]:
    found: dict[int, list[ErratumEntry]] = defaultdict(list)
    columns = ("pk", "defects", "created_at", "note")
    claimed = (reviewed("claim__revision"), "claim__revision__item__public_id", "claim__stage")
    for revision, item, stage, pk, defects, at, note in verdicts.values_list(*claimed, *columns):
        found[revision].append(ErratumEntry(f"verdict-{pk}", item, defects, stage, at, note))
    reported = reports.values_list(reviewed(), "revision__item__public_id", *columns)
    for revision, item, pk, defects, at, note in reported:
        found[revision].append(ErratumEntry(f"{REPORT}-{pk}", item, defects, REPORT, at, note))
    revisions = Revision.objects.filter(item__in=faults.values("item"))
    lineage = {
        (each.item_id, each.number): each.reviewed_id for each in revisions.only("item", "number", "amends")
    }
    for pk, item_id, item, at, data in faults.values_list(
        "pk", "item", "item__public_id", "created_at", "data"
    ):
        entry = ErratumEntry(f"fault-{pk}", item, data["defects"], THROUGH_TRANSLATION, at, data["note"])
        found[lineage.get((item_id, data.get("checked_revision")), 0)].append(entry)
    return found


def _follow_review(entry: ErratumEntry, released: int, story: Story) -> None:
    """Whoever approves an item is shown every objection to it, so the next approval answers this one."""
    for at, version in story.approvals:
        if at > entry.found_at:
            was = story.versions[released]
            # A new explanation, tag or order of options mends no key: the approval confirms it.
            same_key = entry.defects == [Defect.WRONG_KEY] and story.confirms_key(version, was)
            unmended = version.reviewed_id == was.reviewed_id and not _amended_for(entry, was, version)
            entry.status = Status.OVERRULED if unmended or same_key else Status.FIXED
            entry.closed_at = at
            return


def _amended_for(entry: ErratumEntry, released: AskedRevision, approved: AskedRevision) -> bool:
    """Whether an amendment since the release can be what answered it."""
    reworded = (released.questions, released.options) != (approved.questions, approved.options)
    reworded |= released.typed_key != approved.typed_key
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
            told = _("The key is now: %s") if version.key is None else _("The right option is now: %s")
            note = told % " / ".join(map(version.answer, version.options))
            name = f"key-{revision}-{approved.pk}"
            entry = ErratumEntry(name, item, [Defect.WRONG_KEY.value], KEY_CHANGE, at, note, Status.FIXED, at)
        previous = version
    return entry
