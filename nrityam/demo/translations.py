"""One of India's questions in further languages, and one of France's that waits for Hindi."""

from annotation.families.asking import ask_now
from annotation.items.drafts import save_draft
from annotation.items.sending import submit_item
from annotation.items.translation import take_translation
from annotation.models import Locale, User
from nrityam.demo.country import Country, Fields, Question
from nrityam.demo.history import History, Story
from nrityam.demo.reviews import decide, take
from nrityam.demo.work import read_content


def add_translations(admin: User, questions: dict[str, list[Question]], history: History) -> None:
    countries = {code: own[0].country for code, own in questions.items()}
    wordings = read_content("translations")
    history.do(18, _ask, admin, questions["IN"][0], [countries[code].locale for code in wordings])
    for code, wording in wordings.items():
        history.begin(history.chance.uniform(19, 24), _translate(countries[code], wording))
    history.do(33, _ask, admin, questions["FR"][0], [countries["IN"].locale])


def _ask(admin: User, original: Question, locales: list[Locale]) -> None:
    ask_now(admin, [original.item.pk], locales)


def _translate(country: Country, wording: Fields) -> Story:
    item = take_translation(country.first, country.locale.project_id)
    assert item
    yield country.history.between(3, 9, "minutes")
    submit_item(country.first, save_draft(country.first, item, wording))
    yield country.history.between(2, 30, "hours")
    yield from decide(country.history, take(country.validator, item))
