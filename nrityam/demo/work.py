"""The demo's sources and questions, left in every state."""

import io
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from itertools import cycle
from typing import Any

from annotation.items.drafts import create_item
from annotation.items.sending import submit_item, withdraw_item
from annotation.jobs.running import Watcher
from annotation.models import Item, Locale, Project, Source, User
from annotation.projects import configuration
from annotation.sources.collecting import add_source, decide_relevance
from nrityam.demo.cast import DANCE
from nrityam.demo.diagrams import draw_formation
from nrityam.demo.quality import add_quality_work
from review.reviewing.claims import answer_claim, claim_next
from review.reviewing.verdicts import record_verdict

DETAILS = {"kind": "other", "licence": "CC0-1.0", "credit": "Model-written for the demo"}
PARTS = ("annotator-1", "annotator-2", "validator")
Fields = dict[str, Any]


@dataclass
class Country:
    """One country's three people, who each take a question to some state."""

    locale: Locale
    first: User
    second: User
    validator: User

    def draft(self, fields: Fields, author: User | None = None) -> Item:
        return create_item(author or self.first, self.locale, fields)

    def in_review(self, fields: Fields, author: User | None = None) -> Item:
        return submit_item(author or self.first, self.draft(fields, author))

    def reviewed(self, fields: Fields, author: User, decision: str, **verdict: Any) -> None:
        """The queue is first in, first out, so this must come before any question is left waiting."""
        self.in_review(fields, author)
        claim = claim_next(self.validator, self.locale.project_id)
        assert claim
        answer_claim(self.validator, claim, claim.order.index(fields["answer_index"]))
        record_verdict(self.validator, claim, decision, **verdict)

    def approved(self, fields: Fields) -> None:
        self.reviewed(fields, self.first, "approve")

    def approved_for_second(self, fields: Fields) -> None:
        self.reviewed(fields, self.second, "approve")

    def returned(self, fields: Fields) -> None:
        note = "Demo feedback: could the wrong options be closer to the right one?"
        self.reviewed(fields, self.first, "revise", defects=["unclear-options"], note=note)

    def rejected(self, fields: Fields) -> None:
        note = "Demo feedback: rejected only to show what a rejection looks like."
        self.reviewed(fields, self.second, "reject", note=note)

    def withdrawn(self, fields: Fields) -> None:
        withdraw_item(self.second, self.draft(fields, self.second))

    def in_translation(self, fields: Fields) -> None:
        self.in_review({**fields, "question": "", "options": []}, self.second)


Fate = Callable[[Country, Fields], object]


def add_work(admin: User, project: Project, watch: Watcher) -> None:
    locales = list(project.locales.all())
    rarer = cycle([Country.in_translation, Country.rejected, Country.in_translation, Country.withdrawn])
    # India is the country whose logins are printed, so its annotator gets something to translate.
    locales.sort(key=lambda locale: locale.country != "IN")
    for done, locale in enumerate(locales, 1):
        content = tomllib.loads(
            (files(__package__) / "content" / f"{locale.country}.toml").read_text("utf-8")
        )
        for term in content["glossary"]:
            configuration.save_row(admin, project, configuration.GLOSSARY, {"locale": locale, **term})
        people = (User.objects.get(username=DANCE.local_name(locale, part)) for part in PARTS)
        _add_country(Country(locale, *people), content, next(rarer), approve_diagram=done % 2 == 0)
        watch(done, len(locales))
    add_quality_work(admin, project)


def _add_country(country: Country, content: Fields, rarer: Fate, *, approve_diagram: bool) -> None:
    waiting, *rest = [
        {**item, "source": source}
        for source, items in ((_passage(country, entry), entry["items"]) for entry in content["sources"])
        for item in items
    ]
    diagram = {**content["diagram"], "source": _diagram(country, content["diagram"])}
    fates: list[Fate] = [
        Country.approved,
        Country.approved_for_second,
        Country.returned,
        rarer,
        Country.draft,
    ]
    for fate, fields in zip(fates, rest, strict=True):
        fate(country, fields)
    (country.approved if approve_diagram else country.in_review)(diagram)
    country.in_review(waiting)
    _relevant, off_topic = (_passage(country, entry) for entry in content["spare_sources"])
    if approve_diagram:
        decide_relevance(
            country.second, off_topic, relevant=False, reason="It is not about traditional dance."
        )


def _passage(country: Country, entry: Fields) -> Source:
    return add_source(
        country.first, country.locale, passage=entry["passage"], **DETAILS | {"kind": entry["kind"]}
    )


def _diagram(country: Country, entry: Fields) -> Source:
    picture = io.BytesIO(draw_formation(entry["formation"], entry["dancers"]))
    return add_source(
        country.first, country.locale, image=picture, **DETAILS | {"credit": "Drawn by the demo"}
    )
