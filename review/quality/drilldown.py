"""The items behind one number of the quality page. Pages and the API take the same query parameters."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.defects import Defect
from annotation.items.records import listed
from annotation.models import Item
from annotation.projects.configuration import require_key
from review.quality import shortcuts
from review.quality.figures import BLIND_MEASURES
from review.quality.report import QualityReport

# Measure -> its name, and what it says of an item that went well and of one that did not.
MEASURES: dict[str, tuple[Any, Any, Any]] = {
    **{
        measure: (_("Blind agreement"), _("Chose the key"), _("Chose another option"))
        if format.has_options
        else (_("Blind agreement"), _("Gave an accepted answer"), _("Gave another answer"))
        for format, measure in BLIND_MEASURES.items()
    },
    "agreement": (_("Reviewed twice"), _("Same decision"), _("Different decisions")),
    "same_defects": (_("Agreement on defects"), _("Same defects"), _("Different defects")),
    "first_pass": (_("First-pass approval"), _("Approved at once"), _("Not approved at once")),
    "gold": (_("Gold accuracy"), _("Right verdict"), _("Wrong verdict")),
    "time": (_("Time per review"), _("Plausible time"), _("Very fast")),
    "longest": (_("The longest option is the key"), "", ""),
    "overlap": (_("The option that echoes the question is the key"), "", ""),
    **{code: (label, "", "") for code, label in Defect.choices},
    **{name: (_("Position of the key"), "", name[-1]) for name in shortcuts.KEYS},
}
SHORTCUTS = {*shortcuts.GUESSES, *shortcuts.KEYS}
LANGUAGES = [("native", _("Each country's language")), ("english", _("English"))]


class DrilldownQuery(forms.Form):
    measure = forms.ChoiceField(choices=[(name, name) for name in MEASURES])
    group = forms.ChoiceField(
        choices=[(name, name) for name in ("locale", "validator", "author")], required=False
    )
    code = forms.CharField(required=False, max_length=80)
    language = forms.ChoiceField(choices=LANGUAGES, required=False)

    def pairs(self, member: access.Member) -> list[tuple[int, bool]]:
        """(item id, whether it went well). Call once the form is valid."""
        measure, group, code, language = (self.cleaned_data[name] for name in self.fields)
        if measure in SHORTCUTS:
            by = "author" if group == "author" else "locale"
            return shortcuts.items_behind(member, measure, language or "native", by, code)
        if measure in (*BLIND_MEASURES.values(), "gold"):
            require_key(member.project)
        report = QualityReport(member)
        figures = report.narrowed(group, code) if group else report.overall
        readable = set(access.items(member).values_list("pk", flat=True))
        return [pair for pair in figures.items_behind(measure) if pair[0] in readable]

    def items(self, member: access.Member, page: Any) -> list[tuple[Item, bool]]:
        """One page of `pairs`. To list an item under a shortcut is to tell its key."""
        found = with_items(member, page)
        if self.cleaned_data["measure"] in SHORTCUTS:
            access.note_reveals(member.user, [item for item, _well in found])
        return found


def with_items(member: access.Member, pairs: Any) -> list[tuple[Item, bool]]:
    items = listed(access.items(member)).in_bulk([pk for pk, _well in pairs])
    return [(items[pk], well) for pk, well in pairs if pk in items]
