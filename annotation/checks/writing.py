"""Faults of question writing: clues to the answer, and leaning on what the reader will not see."""

import re
from collections.abc import Iterator

import regex

from annotation.checks.fields import Prepared, Text, Version, letter
from annotation.checks.findings import Finding
from annotation.checks.phrases import PASSAGE, PICTURE
from annotation.checks.text import has_phrase, weight

SHORTEST_GIVEAWAY = 4
# Lengths are in Latin letters. A longer question is a reading exercise, which may hold its answer.
LONGEST_BARE_QUESTION = 300
SHORTEST_PASSAGE = 100
LONGER_BY_FACTOR = 1.8
LONGER_BY_LETTERS = 20

_LETTER = regex.compile(r"\p{L}")
_QUOTATION = re.compile(r'["“„«「『][^"“”«»「」『』]{30}')
_FIGURES = re.compile(r"\d+(?:[.,]\d+)*")
_STOPS = ".。．।॥።۔"
_ARTICLE = re.compile(r"^(?:the|an?) ")


def _bare(option: Text) -> str:
    return _ARTICLE.sub("", option.folded.strip(_STOPS + "!"))


def similar_options(item: Prepared) -> Iterator[Finding]:
    """No error, because case can be the point: "AA" and "Aa" are two genotypes."""
    for version in item.versions:
        bare = [option.tidy.lower().rstrip(_STOPS + " ") for option in version.options]
        if len(set(bare)) == len(bare):
            continue
        for index, option in enumerate(version.options):
            # Options that are just the same are `duplicate-options`.
            earlier = version.options[(first := bare.index(bare[index])) : index]
            if bare[index] and earlier and all(option.tidy != other.tidy for other in earlier):
                letters = {"first": letter(first), "second": letter(index)}
                yield Finding("similar-options", option.field, params=letters)


def _names(question: str, option: str) -> bool:
    """Also with another ending, as "drums" names "drum" and "cities" names "city"."""
    if has_phrase(question, option) or weight(option) < SHORTEST_GIVEAWAY - 1 or not option[-1].isalpha():
        return has_phrase(question, option)
    stem = option[:-1] if len(option) >= SHORTEST_GIVEAWAY else option
    return regex.search(rf"\b{regex.escape(stem)}\w{{0,3}}\b", question) is not None


def _is_working(question: str, right: str) -> bool:
    """A quantity among others is there to be worked with, and "40 km/h" is not "40 km"."""
    if not (right[0].isdigit() and _LETTER.search(right)):
        return False
    return len(_FIGURES.findall(question)) > 1 or f"{right}/" in question or f"{right} per " in question


def _answer(item: Prepared, version: Version) -> Text | None:
    """The right option, or a key that is typed. "True" in a statement gives nothing away."""
    format = item.record.format
    if format.key_texts:
        return version.notes[0]
    return version.options[version.key] if format.shuffles and version.key is not None else None


def answer_in_question(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        if not (answer := _answer(item, version)):
            continue
        question, right = version.question.folded, _bare(answer)
        if not has_phrase(question, right) or weight(question) > LONGEST_BARE_QUESTION:
            continue
        if weight(right) < SHORTEST_GIVEAWAY or not (_LETTER.search(right) or right.isdigit()):
            continue
        # A question that names several options ("Kathak or Odissi?") gives none away.
        named = sum(_names(question, _bare(option)) for option in version.options or [answer])
        if named == 1 and not _is_working(question, right):
            yield Finding("answer-in-question", version.question.field)


def _stands_out(options: list[Text], key: int) -> bool:
    right, others = options[key].tidy, [option.tidy for option in options[:key] + options[key + 1 :]]
    # While an option is still to be written, the lengths say nothing.
    if not others or not all(others) or len(right) < LONGER_BY_FACTOR * max(map(len, others)):
        return False
    return weight(right) >= max(map(weight, others)) + LONGER_BY_LETTERS


def longest_option(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        if version.key is not None and _stands_out(version.options, version.key):
            yield Finding("longest-option", version.options[version.key].field)


def _quotes_passage(question: str, before_mention: str) -> bool:
    """A passage stands before the words that mention it, on lines of its own, or in quotation marks."""
    if weight(before_mention) > SHORTEST_PASSAGE:
        return True
    set_apart = "\n" in question.strip() or _QUOTATION.search(question)
    return bool(set_apart) and weight(question) > 2 * SHORTEST_PASSAGE


def not_self_contained(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        question = version.question
        shown = item.rules.passage_in_question and item.record.passage.strip()
        mention = None if shown else PASSAGE.search(question.folded, version.language)
        if mention and not _quotes_passage(question.typed, question.folded[: mention.start()]):
            lack = "lacks-passage" if item.rules.passage_in_question else "needs-passage"
            yield Finding("not-self-contained", question.field, lack)
        elif not item.record.image and PICTURE.search(question.folded, version.language):
            yield Finding("not-self-contained", question.field, "needs-picture")
