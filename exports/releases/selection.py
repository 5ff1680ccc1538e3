"""Which approved items a release would hold, and why the others are held back."""

import operator
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import reduce
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.core.countries import language_name
from annotation.core.records import ENGLISH
from annotation.families.queries import STALE, TRANSLATIONS
from annotation.items.filters import tag_value
from annotation.items.lineage import lineages
from annotation.models import Item, Phase, Project, Rendition, Source, State, User
from annotation.models.chunks import in_chunks
from annotation.projects.terms import Vocabulary
from exports.errata.entries import open_reports
from exports.models import HoldReason
from exports.releases import agreements, history
from exports.releases.families import Member, family_links, incomplete
from review.quality.sensitivity import in_flagged_family, uncleared

Filters = dict[str, Any]
MODALITIES = {"text": gettext_lazy("Text"), "image": gettext_lazy("Image")}
BLANK = r"^\s*$"


@dataclass(frozen=True)
class Preview:
    """`locales` counts by (code, modality). `held` is the reason for each item that is held back, by id."""

    locales: Counter[tuple[str, str]]
    held: dict[str, str]
    to_ask: list[dict[str, Any]]
    unlicensed_passages: int
    # An original and its translations count as one.
    families: int

    @property
    def reasons(self) -> Counter[str]:
        return Counter(self.held.values())

    @property
    def count(self) -> int:
        return self.locales.total()

    @property
    def by_locale(self) -> list[dict[str, Any]]:
        codes = sorted({code for code, _modality in self.locales})
        return [{"locale": code, **{kind: self.locales[code, kind] for kind in MODALITIES}} for code in codes]

    @property
    def by_reason(self) -> list[dict[str, Any]]:
        counts = self.reasons
        return [{"reason": r.value, "label": r.label, "count": counts[r]} for r in HoldReason if counts[r]]


def language_choices(project: Project) -> dict[str, str]:
    codes = {ENGLISH, *(locale.language for locale in project.locales.all())}
    return {code: language_name(code) for code in sorted(codes, key=language_name)}


def clean_filters(project: Project, filters: Filters) -> Filters:
    """Unknown names are refused: a filter that silently matched nothing would be frozen for good."""
    codes = sorted(set(filters.get("locales") or []))
    _require_known("locales", codes, [locale.code for locale in project.locales.all()])
    languages = sorted(set(filters.get("complete_in") or []))
    _require_known("complete_in", languages, sorted(language_choices(project)))
    modality = filters.get("modality")
    if modality and modality not in MODALITIES:
        raise ValidationError({"modality": _("Choose text or image.")})
    vocabulary, tags = Vocabulary(project.pk), {}
    for axis, text in sorted((filters.get("tags") or {}).items()):
        if not (term := vocabulary.find(axis, text)):
            message = _("The project has no tag “%(axis)s” with the term “%(text)s”.")
            raise ValidationError({"tags": message % {"axis": axis, "text": text}})
        tags[axis] = term.code
    chosen = {"locales": codes, "modality": modality, "tags": tags, "complete_in": languages}
    # The name of an audited release, which no user types.
    chosen["items_of"] = filters.get("items_of")
    return {name: value for name, value in chosen.items() if value}


def _require_known(field: str, codes: list[str], known: list[str]) -> None:
    if unknown := [code for code in codes if code not in known]:
        message = _("The project has no “%(code)s”. Choose among: %(known)s.")
        raise ValidationError({field: message % {"code": unknown[0], "known": ", ".join(known)}})


def candidates(project: Project, filters: Filters) -> QuerySet[Any]:
    """The approved items that pass the filters. `reason` is empty unless one is held back."""
    items = Item.objects.filter(project=project, state=State.APPROVED, copy_of=None)
    if name := filters.get("items_of"):
        items = items.filter(pk__in=project.releases.get(name=name).held().values("item"))
    if codes := filters.get("locales"):
        items = items.filter(locale__in=[at for at in project.locales.all() if at.code in codes])
    if modality := filters.get("modality"):
        items = items.filter(has_image=modality == "image")
    for axis, code in filters.get("tags", {}).items():
        items = items.alias(**{f"tag_{axis}": tag_value(axis)}).filter(**{f"tag_{axis}": code})
    tests = _tests(project, items)
    originals = Item.objects.filter(pk__in=items.values("original"))
    held = originals.filter(
        reduce(operator.or_, _tests(project, originals).values(), ~Q(state=State.APPROVED))
    )
    tests |= {HoldReason.ORIGINAL_HELD: TRANSLATIONS & Q(original__in=held), HoldReason.STALE: STALE}
    # Otherwise the question would be asked twice in that language.
    own = Rendition.objects.filter(revision=OuterRef("translates"), language=OuterRef("locale__language"))
    tests[HoldReason.REPEATED] = TRANSLATIONS & Q(Exists(own))
    cases = [When(test, then=Value(reason.value)) for reason, test in tests.items()]
    return items.annotate(reason=Case(*cases, default=Value("")))


def _tests(project: Project, items: QuerySet[Item]) -> dict[HoldReason, Q]:
    sensitive = Q(pk__in=uncleared(items, project).values("pk")) | in_flagged_family(project)
    tests = own_holds(project) | {HoldReason.SENSITIVITY: sensitive}
    return {reason: tests[reason] for reason in HoldReason if reason in tests}


def asks_passages(project: Project) -> bool:
    return project.passage_in_question and project.item_kind.has_key


def own_holds(project: Project) -> dict[HoldReason, Q]:
    """The reasons that lie with an item alone, whatever its family."""
    # Elsewhere such a passage is only left out, but here that would leave a question that has no answer.
    unlicensed = Q(revision__source__passage__gt="", revision__source__licence__regex=BLANK)
    return {
        **({HoldReason.NO_PASSAGE_LICENCE: unlicensed} if asks_passages(project) else {}),
        HoldReason.PILOT: Q(phase=Phase.PILOT),
        HoldReason.GOLD: Q(phase=Phase.GOLD),
        HoldReason.TAKEN_DOWN: Q(
            revision__source__image__sha256__in=project.takedowns.values("image_sha256")
        ),
        HoldReason.MISSING_PICTURE: Q(revision__source__missing_image__gt=""),
        HoldReason.NO_LICENCE: Q(
            revision__source__image__isnull=False, revision__source__licence__regex=BLANK
        ),
        HoldReason.NOT_AGREED: agreements.lacks_agreement(project),
        # A report now sends its item to review, but those of 0.1.0 left it approved.
        HoldReason.REPORTED: Q(revision__in=lineages(open_reports().values("revision"))),
    }


def preview(actor: User, project: Project, filters: Filters, *, withhold_keys: bool = False) -> Preview:
    access.require_admin(actor, project.pk)
    return forecast(project, clean_filters(project, filters), withhold_keys)


def forecast(project: Project, filters: Filters, withhold_keys: bool) -> Preview:
    items, wanted = candidates(project, filters), filters.get("complete_in", ())
    columns = ("public_id", "family", "reason", "revision", "revision__source", "locale", "has_image")
    placed = items.annotate(family=Coalesce("original__public_id", "public_id")).order_by("pk")
    rows = list(placed.values_list(*columns, named=True))
    languages = _languages(items if wanted else items.none())
    free = [Member(r.public_id, r.family, r.revision, languages[r.revision]) for r in rows if not r.reason]
    whole = incomplete(free, wanted)
    if earlier := history.precedents(project):
        links = history.links_across(project.pk, earlier, (row.revision for row in rows))
        joined = family_links((each for each in free if each.family not in whole), links)
        whole |= (
            history.read_history(earlier, links)
            .place(joined, withhold_keys, asks_passages(project))
            .held_back
        )
    held = {row.public_id: reason for row in rows if (reason := row.reason or whole.get(row.family))}
    kept = [row for row in rows if row.public_id not in held]
    codes = {locale.pk: locale.code for locale in project.locales.all()}
    unlicensed = Source.objects.filter(locale__project=project, licence__regex=BLANK).exclude(passage="")
    unagreed = HoldReason.NOT_AGREED in held.values()
    return Preview(
        Counter((codes[row.locale], "image" if row.has_image else "text") for row in kept),
        dict(sorted(held.items(), key=lambda pair: pair[1])),
        agreements.people_to_ask(project, items.filter(reason=HoldReason.NOT_AGREED)) if unagreed else [],
        len({row.revision__source for row in kept} & set(unlicensed.values_list("pk", flat=True))),
        len({row.family for row in kept}),
    )


def _languages(items: QuerySet[Item]) -> dict[int, tuple[str, ...]]:
    found: dict[int, tuple[str, ...]] = defaultdict(tuple)
    texts = Rendition.objects.filter(revision__in=items.values("revision"))
    for revision, language in in_chunks(texts.values_list("revision", "language")):
        found[revision] += (language,)
    return found
