"""Raters' answers, ready to score. A rater sees both languages, and is filed under the first."""

from collections.abc import Iterator

from evaluation.baseline import rater_variant
from evaluation.baseline.answers import PEOPLE, PEOPLES_RUN, chosen_options, typed_texts
from evaluation.models import Prediction
from evaluation.protocol import Outcome
from evaluation.protocol.predictions import matches_key
from evaluation.runs.packing import Packs, with_grade
from evaluation.runs.scope import pinned
from evaluation.runs.stored import graded
from evaluation.scores.answers import Answers, Entry


def answers_of_people(packs: Packs) -> Answers:
    return Answers.from_entries(packs.items, _chosen(packs) if packs.format.has_options else _typed(packs))


def _entry(packs: Packs, pin: int, option: int | None = None) -> Entry:
    item, languages = packs.places[pin], packs.items.labels["first_language"]
    return Entry(PEOPLE, item, languages.names[languages.codes[item]], Outcome.ANSWERED, option)


def _chosen(packs: Packs) -> Iterator[Entry]:
    return (
        _entry(packs, pin, option) for pin, option in chosen_options(packs.release) if pin in packs.places
    )


def _typed(packs: Packs) -> Iterator[Entry]:
    """They are graded as a model's are, once they have been copied to the raters' run."""
    release = packs.release
    texts = [each for each in typed_texts(release) if each[0] in packs.places]
    records = {each.pk: each.record for each in pinned(release, pk__in={pin for pin, *_rest in texts})}
    copies = graded(Prediction.objects.filter(run__in=release.runs.filter(PEOPLES_RUN)))
    given = {row[:2]: row[2:] for row in copies.values_list("pin", "variant", "by_judges", "by_person")}
    for pin, rater, text in texts:
        grades = given.get((pin, rater_variant(rater)), (None, None))
        yield with_grade(_entry(packs, pin), packs.format, matches_key(text, records[pin]), *grades)
