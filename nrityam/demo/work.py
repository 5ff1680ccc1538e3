"""The demo's sources and questions, written over five weeks and left in every state."""

import io
import tomllib
from importlib.resources import files

from annotation.core.answer_formats import FORMATS
from annotation.models import Project, Source, User
from annotation.projects import configuration
from annotation.sources.collecting import add_source, decide_relevance
from nrityam.demo.cast import DANCE, LAGGING
from nrityam.demo.country import Country, Fate, Fields, Question
from nrityam.demo.diagrams import draw_formation
from nrityam.demo.history import History
from nrityam.demo.reviews import person

DETAILS = {"kind": "other", "licence": "CC0-1.0", "credit": "Model-written for the demo"}
PARTS = ("annotator-1", "annotator-2", "validator")
# A country's seven questions, each with the first day on which it may be begun. The third has the picture.
DAYS = (1, 8, 13, 19, 24, 29, 30)
USUAL: list[Fate] = [*[Question.approved] * 6, Question.waiting]
UNUSUAL: dict[str, dict[int, Fate]] = {
    "BR": {5: Question.appealed},
    "CN": {0: Question.adjudicated, 3: Question.rejected},
    "DE": {0: Question.mended, 5: Question.draft},
    "EG": {3: Question.missed, 5: Question.returned},
    "FR": {4: Question.miskeyed},
    "ID": {1: Question.missed, 3: Question.withdrawn},
    "IN": {5: Question.returned},
    "JP": {3: Question.gold_with_a_defect},
    "LK": {4: Question.missed, 5: Question.returned},
    "NZ": {0: Question.mended, 3: Question.gold},
    "TH": {5: Question.untranslated},
    LAGGING: dict.fromkeys(range(2, len(DAYS)), Question.waiting),
}


def read_content(name: str) -> Fields:
    return tomllib.loads((files(__package__) / "content" / f"{name}.toml").read_text("utf-8"))


def add_work(admin: User, project: Project, history: History) -> dict[str, list[Question]]:
    """Returns each country's questions, which are written once the history is played."""
    configuration.change_project(admin, project, formats=list(FORMATS), second_review_percent=100)
    history.do(DAYS[1] - 0.1, configuration.change_project, admin, project, second_review_percent=0)
    formats, questions = read_content("formats"), {}
    for locale in project.locales.all():
        content = read_content(locale.country)
        for term in content["glossary"]:
            configuration.save_row(admin, project, configuration.GLOSSARY, {"locale": locale, **term})
        country = Country(history, locale, *(person(DANCE.local_name(locale, part)) for part in PARTS))
        sources = [_passage(country, entry) for entry in content["sources"]]
        own = questions[locale.country] = _choice_questions(country, content, sources)
        for entry in formats.get(locale.country, []):
            day, fate = entry.pop("day"), getattr(Question, entry.pop("fate"))
            own.append(Question(country, country.first, entry | {"source": sources[entry["source"]]}))
            history.begin(day + history.chance.random(), fate(own[-1]))
        targets = {"text_target": len(own), "image_target": 1}
        configuration.save_row(admin, project, configuration.LOCALES, targets, locale)
        _relevant, off_topic = (_passage(country, entry) for entry in content["spare_sources"])
        if len(questions) % 2 == 0:
            reason = "It is not about traditional dance."
            history.do(0.5, decide_relevance, country.second, off_topic, relevant=False, reason=reason)
    return questions


def _choice_questions(country: Country, content: Fields, sources: list[Source]) -> list[Question]:
    texts = [
        {**item, "source": source}
        for source, entry in zip(sources, content["sources"], strict=True)
        for item in entry["items"]
    ]
    texts.insert(2, {**content["diagram"], "source": _diagram(country, content["diagram"])})
    code, questions = country.locale.country, []
    for at, (day, fields) in enumerate(zip(DAYS, texts, strict=True)):
        # The lagging country's other validator may not review what they wrote themselves.
        by_second = at >= 2 if code == LAGGING else at in (1, 4, 6)
        questions.append(Question(country, country.second if by_second else country.first, fields))
        fate = UNUSUAL[code].get(at, USUAL[at])
        country.history.begin(day + country.history.chance.uniform(0, 4), fate(questions[-1]))
    return questions


def _passage(country: Country, entry: Fields) -> Source:
    return add_source(
        country.first, country.locale, passage=entry["passage"], **DETAILS | {"kind": entry["kind"]}
    )


def _diagram(country: Country, entry: Fields) -> Source:
    picture = io.BytesIO(draw_formation(entry["formation"], entry["dancers"]))
    return add_source(
        country.first, country.locale, image=picture, **DETAILS | {"credit": "Drawn by the demo"}
    )
