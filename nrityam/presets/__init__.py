"""Starting points for a project. A preset becomes ordinary rows, which its admins then edit."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Project, User
from annotation.models.versions import paragraphs
from annotation.projects import configuration
from review.onboarding.recording import change_plan
from review.pay.ledger import add_rate

NAMES = ("nrityam", "customs")


def _text(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def load(name: str) -> dict[str, Any]:
    return tomllib.loads(_text(f"{name}.toml"))


@transaction.atomic
def start_project(actor: User, preset: str = "", **settings: Any) -> Project:
    """With no preset, the project starts empty."""
    if preset and preset not in NAMES:
        raise ValidationError({"preset": _("Choose one of: %(known)s.") % {"known": ", ".join(NAMES)}})
    if not preset:
        return configuration.create_project(actor, **settings)
    values = load(preset)
    if settings.setdefault("kind", values["kind"]) != values["kind"]:
        raise ValidationError({"kind": _("This preset is for %(kind)s.") % values})
    project = configuration.create_project(actor, **settings)
    _apply(actor, project, values)
    return project


def _apply(actor: User, project: Project, preset: dict[str, Any]) -> None:
    locales = {}
    for place, values in enumerate(preset["locales"]):
        targets = {
            name: _share(preset[name], len(preset["locales"]), place)
            for name in ("text_target", "image_target")
        }
        locales[values["country"]] = configuration.save_row(
            actor, project, configuration.LOCALES, values | targets
        )
    terms = tomllib.loads(_text(preset["terms"]))
    for values in preset["axes"]:
        axis = configuration.save_row(actor, project, configuration.AXES, values)
        for term in terms.get(axis.code, []):
            locale = locales.get(term.pop("country", None))
            configuration.save_row(
                actor,
                project,
                configuration.TERMS,
                {"axis": axis, "label": term["code"], "locale": locale, **term},
            )
    for rate in preset["rates"]:
        add_rate(actor, project, **rate)
    for text in preset["criteria"]:
        configuration.save_row(actor, project, configuration.CRITERIA, {"text": text})
    change_plan(actor, project, **preset["onboarding"])
    configuration.publish_guideline(actor, project, _text(preset["guidelines"]))


def _share(total: int, parts: int, place: int) -> int:
    """Whole shares that add up to the total."""
    return total // parts + (place < total % parts)


def translatable() -> Iterator[tuple[str, str]]:
    """The presets' words, each with a note for translators."""
    for name in NAMES:
        yield from _words(load(name))


def _words(preset: dict[str, Any]) -> Iterator[tuple[str, str]]:
    example = (
        "A sample prompt, with its picture and its norm. Keep the lines."
        if preset["kind"] == "open_prompt"
        else "A sample question. Keep the lines, and the letters A to D."
    )
    terms = tomllib.loads(_text(preset["terms"]))
    for axis in preset["axes"]:
        yield axis["label"], "The name of a tag."
        for term in terms.get(axis["code"], []):
            yield term.get("label", term["code"]), f"A term of the tag “{axis['label']}”."
            if "help" in term:
                yield term["help"], "What a term means."
            if "example" in term:
                yield term["example"], example
    for criterion in preset["criteria"]:
        yield criterion, "Said of a newcomer, who ticks it if it is true."
    yield preset["onboarding"]["workshop"], "A step of training."
    for paragraph in paragraphs(_text(preset["guidelines"])):
        yield paragraph, "A paragraph of the guidelines. Keep the Markdown."
