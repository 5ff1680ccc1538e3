"""How much translators changed in the drafts that machines made."""

from collections import Counter, defaultdict
from collections.abc import Container
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery

from annotation.core.post_editing import count_edits
from annotation.core.records import Wording
from annotation.items.records import WORDING_FIELDS
from annotation.models import Locale, MachineDraft, Project, Rendition, State
from annotation.models.chunks import in_chunks

Figures = dict[str, dict[str, Any]]


def of_sent_items(project: Project, locales: QuerySet[Locale] | None = None) -> Figures:
    """Of the texts that are approved or in review, by default in every locale."""
    texts = _texts(project) if locales is None else _texts(project).filter(revision__item__locale__in=locales)
    sent = texts.filter(revision__item__state__in=[State.IN_REVIEW, State.APPROVED])
    return _by_language(sent.filter(revision=F("revision__item__revision")))


def of_revisions(project: Project, revisions: Container[int]) -> Figures:
    return _by_language(_texts(project), revisions)


def _texts(project: Project) -> QuerySet[Any]:
    """Each with the draft that it came from, or None if it was written before any."""
    drafted = MachineDraft.objects.filter(item__project=project).values("item")
    before = MachineDraft.objects.filter(
        item=OuterRef("revision__item"),
        language=OuterRef("language"),
        created_at__lte=OuterRef("revision__created_at"),
    )
    texts = Rendition.objects.filter(revision__item__in=drafted)
    return texts.annotate(draft=Subquery(before.order_by("-pk").values("text")[:1]))


def _by_language(texts: QuerySet[Any], only: Container[int] | None = None) -> Figures:
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    rows = texts.values_list("revision", "language", "draft", *WORDING_FIELDS)
    for revision, language, draft, *fields in in_chunks(rows):
        if draft and (only is None or revision in only):
            changed, length = count_edits(Wording(**draft), Wording(*fields))
            sums[language].update(drafts=1, edited=int(changed > 0), changed=changed, characters=length)
    return {
        language: {
            **each,
            "share_edited": each["edited"] / each["drafts"],
            "amount": each["changed"] / each["characters"],
        }
        for language, each in sorted(sums.items())
    }
