"""Matching what people type to a project's terms."""

import functools
from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.records import nfc
from annotation.models import Axis, Item, Locale, State, Term

MAX_CODE = 120
MAX_AXIS_LABEL = 80


@functools.lru_cache(maxsize=4096)
def _key(text: str) -> str:
    return " ".join(nfc(text).casefold().split())


def _by_wording(terms: list[Term]) -> dict[str, Term]:
    """Someone who types a term as they are shown it must not make a second one."""
    # A file is read in no one's language, so it may hold the team's version in any.
    written = {_key(text): term for term in reversed(terms) for text in term.own_versions()}
    return written | {_key(term.worded()): term for term in reversed(terms)}


class Vocabulary:
    """A project's axes and terms, read once."""

    def __init__(self, project_id: int, new_labels: Mapping[str, str] | None = None) -> None:
        """`new_labels` names, by code, the axes that `adopt` may have to make."""
        self.project_id, self._new_labels = project_id, new_labels or {}
        self.axes = {axis.code: axis for axis in Axis.objects.filter(project=project_id)}
        self._terms: dict[str, list[Term]] = {}
        self._index: dict[tuple[str, str], Term] = {}
        self._worded: dict[str, dict[str, Term]] = {}

    def terms(self, axis: str) -> list[Term]:
        """An open axis can have thousands, so it is read alone, and only when it is asked for."""
        if axis in self.axes and axis not in self._terms:
            closed = [each for each in self.axes.values() if not (each.open or each.code in self._terms)]
            names = {each.pk: each.code for each in ([self.axes[axis]] if self.axes[axis].open else closed)}
            self._terms |= {code: [] for code in names.values()}
            for term in Term.objects.filter(axis__in=names):
                self._remember(names[term.axis_id], term)
        return self._terms.get(axis, [])

    def _remember(self, axis: str, term: Term) -> None:
        self._terms.setdefault(axis, []).append(term)
        self._index.setdefault((axis, _key(term.label)), term)
        self._index[axis, _key(term.code)] = term

    def find(self, axis: str, text: str) -> Term | None:
        terms = self.terms(axis)
        if term := self._index.get((axis, _key(text))):
            return term
        if axis not in self._worded:
            self._worded[axis] = _by_wording(terms)
        return self._worded[axis].get(_key(text))

    def meant(self, axis: str, text: str) -> Term | None:
        """As `find`, but a term that was merged stands for the one that took its place."""
        term = self.find(axis, text)
        if term and term.retired and term.merged_into_id:
            return next(each for each in self.terms(axis) if each.pk == term.merged_into_id)
        return term

    def live_axes(self) -> list[Axis]:
        return [axis for axis in self.axes.values() if not axis.retired]

    def offered(self, axis: str, locale_id: int | None = None) -> list[Term]:
        live = (term for term in self.terms(axis) if not term.retired)
        return [term for term in live if self._shared(term.locale_id, locale_id)]

    def _shared(self, owner: int | None, locale_id: int | None) -> bool:
        if owner is None or locale_id is None or owner == locale_id:
            return True
        return self._countries.get(owner) == self._countries.get(locale_id, "")

    @functools.cached_property
    def _countries(self) -> dict[int, str]:
        return dict(
            Locale.objects.filter(project=self.project_id).exclude(country="").values_list("pk", "country")
        )

    def label(self, axis: str, code: str) -> str:
        term = self.find(axis, code)
        return term.worded() if term else code

    def labelled(self, tags: Mapping[str, str]) -> list[tuple[str, str]]:
        held = (axis for axis in self.axes.values() if axis.code in tags)
        return [(axis.worded(), self.label(axis.code, tags[axis.code])) for axis in held]

    def resolve(self, axis: str, text: str) -> str:
        """The code for `text`. On an open axis, new text is its own code."""
        if axis not in self.axes:
            raise ValidationError({axis: _("This project has no such tag.")})
        term = self.meant(axis, text)
        if term and not term.retired:
            return term.code
        if term or not self.axes[axis].open:
            known = ", ".join(term.code for term in self.offered(axis))
            raise ValidationError({axis: _("Choose one of: %(known)s.") % {"known": known}})
        if len(text.strip()) > MAX_CODE:
            raise ValidationError({axis: _("Use at most %(limit)d characters.") % {"limit": MAX_CODE}})
        return nfc(text).strip()

    def adopt(self, tags: Mapping[str, str], locale: Locale) -> dict[str, str]:
        """Store any new terms. On a closed axis they are kept as retired: never lost, never offered."""
        return {
            axis: (self.meant(axis, text) or self._add(axis, text, locale)).code
            for axis, text in tags.items()
        }

    def _add(self, code: str, text: str, locale: Locale) -> Term:
        if code not in self.axes:
            label = self._new_labels.get(code, code.replace("_", " ").capitalize())
            defaults = {"label": label[:MAX_AXIS_LABEL], "open": True}
            self.axes[code] = Axis.objects.get_or_create(defaults, project_id=self.project_id, code=code)[0]
        axis = self.axes[code]
        text = text.strip()
        facts = {"label": text, "locale": locale if axis.open else None, "retired": not axis.open}
        term = Term.objects.get_or_create(facts, axis=axis, code=text)[0]
        self._remember(code, term)
        return term


def tag_labels(project_id: int) -> dict[str, str]:
    """The tags that a file's columns may fill, by code."""
    return dict(Axis.objects.filter(project=project_id, retired=False).values_list("code", "label"))


def missing_tags(item: Item) -> list[Axis]:
    """The required axes that an author has left out. A translator, or a file, is not held up by them."""
    if item.batch_id or item.original_id or item.state not in (State.DRAFT, State.CHANGES_REQUESTED):
        return []
    vocabulary = Vocabulary(item.project_id)
    wanted = (axis for axis in vocabulary.live_axes() if axis.required and axis.code not in item.tags)
    return [axis for axis in wanted if axis.open or vocabulary.offered(axis.code, item.locale_id)]
