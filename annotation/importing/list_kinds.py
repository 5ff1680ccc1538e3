"""The lists that can be imported. A resource is named by dotted path, so that it loads only when used."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

if TYPE_CHECKING:
    from annotation.resources.base import ListResource


@dataclass(frozen=True)
class ListKind:
    """`page` names the route that shows the list."""

    label: StrOrPromise
    resource_path: str
    page: str

    @property
    def resource(self) -> "type[ListResource]":
        return import_string(self.resource_path)


LIST_KINDS = {
    "sources": ListKind(_("Sources"), "annotation.resources.sources.SourceResource", "sources"),
    "glossary": ListKind(_("Glossary"), "annotation.resources.settings.GlossaryResource", "glossary"),
    "people": ListKind(_("People"), "annotation.resources.people.PersonResource", "people"),
    "terms": ListKind(_("Terms"), "annotation.resources.settings.TermResource", "terms"),
    "countries": ListKind(_("Countries"), "annotation.resources.settings.CountryResource", "locales"),
}
