"""Erasing what a takedown names from the project's own tables."""

from django.db.models import Q, QuerySet

from annotation.families.queries import family
from annotation.items.duplicates import reindex_item
from annotation.items.records import draft_record, store_text
from annotation.items.states import lock_item, move
from annotation.models import BatchLine, Draft, DuplicateKey, Item, Rendition, Revision, Source, State, User
from annotation.models.base import REMOVED, redact
from annotation.models.chunks import in_chunks
from annotation.models.line_keys import LineKey
from annotation.models.verbs import Verb
from annotation.sources.collecting import content_digest, lock_source
from exports.models import Erratum, ErratumWithdrawal, Takedown
from review.models import Claim, Dispute, Flag, Gold, Verdict

# How much of a question an import's line keeps.
QUOTED_LENGTH = 300
Kind = Takedown.Kind


def copies(kind: str, source: Source) -> QuerySet[Source]:
    """The project's sources with this very picture, or with this passage in any version and spacing."""
    sources = Source.objects.filter(locale__project=source.locale.project_id)
    if kind == Kind.IMAGE:
        return sources.filter(image=source.image_id)
    passages = {"".join(version.passage.split()) for version in source.versions()} - {""}
    stored = in_chunks(sources.exclude(passage="").values_list("pk", "passage"))
    return sources.filter(pk__in=[pk for pk, passage in stored if "".join(passage.split()) in passages])


def touched_items(kind: str, subject: Item | Source) -> QuerySet[Item]:
    if isinstance(subject, Item):
        # Every language says the same, and validators meet a gold item as copies of it.
        languages = family(subject.copy_of or subject)
        return Item.objects.filter(Q(pk__in=languages) | Q(copy_of__in=languages))
    return Item.objects.filter(source__in=copies(kind, subject))


def lock_items(kind: str, subject: Item | Source) -> list[Item]:
    return [lock_item(pk) for pk in touched_items(kind, subject).order_by("pk").values_list("pk", flat=True)]


def erase(actor: User, kind: str, subject: Item | Source, items: list[Item]) -> None:
    """`items` must be locked. A question outlives its passage, but not its picture or its text."""
    if isinstance(subject, Item):
        for item in items:
            _erase_import_lines(item)
            erase_notes(item)
            _erase_text(item)
    else:
        for source in list(copies(kind, subject).order_by("pk")):
            _erase_source(kind, lock_source(source))
    if kind != Kind.PASSAGE:
        Gold.objects.filter(item__in=[item.pk for item in items]).update(retired=True, planted={})
    # An extra column, or a cell that an update changed, may hold a copy of whatever is taken down.
    Draft.objects.filter(item__in=items).update(extra={})
    BatchLine.objects.filter(item__in=items).update(changes=[], refusal="")
    for item in items:
        # A page that is still open must not save the old text back.
        item.version += 1
        item.save(update_fields=["version"])
        if kind == Kind.PASSAGE and not item.copy_of_id:
            # Its duplicate keys were made with the passage.
            reindex_item(item, draft_record(item))
        if kind != Kind.PASSAGE and item.state != State.WITHDRAWN:
            move(actor, item, State.WITHDRAWN, Verb.WITHDRAWN, note=REMOVED)


def _erase_source(kind: str, source: Source) -> None:
    if kind == Kind.IMAGE:
        source.image, source.missing_image = None, REMOVED
    else:
        source.passage = ""
        redact(Revision.objects.filter(source=source), evidence="")
        Draft.objects.filter(item__source=source).update(evidence="")
    source.digest = content_digest(source.image_path, source.passage)
    source.save()


def _erase_import_lines(item: Item) -> None:
    """A row that was only checked, or skipped as a repeat, has the question's beginning and no item."""
    sent = Rendition.objects.filter(revision__item=item).values_list("question", flat=True)
    wordings = {*sent, *(side.wording.question for side in draft_record(item).sides())}
    same = Q(question__in=[text[:QUOTED_LENGTH] for text in wordings if text], item=None)
    lines = BatchLine.objects.filter(Q(item=item) | same, batch__project=item.project_id)
    lines.update(question=REMOVED, findings=[])


def erase_notes(item: Item) -> None:
    """What people wrote about it may quote it."""
    verdicts = Verdict.objects.filter(claim__revision__item=item)
    redact(verdicts, fix={})
    Claim.objects.filter(revision__item=item).exclude(typed="").update(typed=REMOVED)
    for rows in (
        verdicts,
        Dispute.objects.filter(item=item),
        Flag.objects.filter(item=item),
        Erratum.objects.filter(revision__item=item),
        ErratumWithdrawal.objects.filter(item=item),
    ):
        redact(rows.exclude(note=""), note=REMOVED)
    for pk, data in item.events.filter(data__has_any_keys=["fix", "note"]).values_list("pk", "data"):
        data.pop("fix", None)
        redact(item.events.filter(pk=pk), data=data | ({"note": REMOVED} if data.get("note") else {}))


def _erase_text(item: Item) -> None:
    record, draft = draft_record(item), item.draft
    notes = {note.name: [] if note.listed else "" for note in record.notes}
    for pk, options in Rendition.objects.filter(revision__item=item).values_list("pk", "options"):
        redact(Rendition.objects.filter(pk=pk), question=REMOVED, options=[REMOVED] * len(options), **notes)
    # Findings quote the text that they are about.
    redact(item.revisions.all(), findings=[])
    DuplicateKey.objects.filter(item=item).delete()
    LineKey.objects.filter(item=item).delete()
    redact(item.machine_drafts.all(), text={})
    for wording in (record.native, record.english):
        if wording:
            wording.question, wording.options = REMOVED, [REMOVED] * len(wording.options)
        for note in record.notes:
            setattr(wording, note.attribute, "")
    store_text(draft, record)
    draft.findings, draft.file_findings, draft.dismissals, draft.alignment = [], [], {}, {}
    draft.save()
