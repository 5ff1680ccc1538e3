"""From records to the prompts that are asked."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from annotation.core.answer_formats import CHOICE, Format
from annotation.core.records import ENGLISH, LETTERS, Record, Side, is_english
from evaluation.protocol.instructions import native_words
from evaluation.protocol.variants import NO_IMAGE, NO_QUESTION, Control, option_order, variants_for
from exports.formats.question_prompt import ENGLISH_WORDS, MAX_TOKENS, write_example, write_prompt

if TYPE_CHECKING:
    # It loads the checks and Django, which scoring does without.
    from evaluation.protocol.examples import Examples

NATIVE = "native"
HIDDEN_QUESTION = "(The question is not shown. Pick the option most likely to be right.)"


@dataclass(frozen=True, slots=True)
class Question:
    """One item in one language and one variant. `options` are as shown; `image` is a file's name."""

    item: str
    language: str
    variant: str
    prompt: str
    options: tuple[str, ...]
    image: str = ""
    max_tokens: int = 256
    # The question alone. Empty where it is hidden.
    stem: str = ""
    format: Format = CHOICE
    # Only if it is shown.
    passage: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        """What a run stores a prediction under."""
        return self.item, self.language, self.variant

    @property
    def letters(self) -> str:
        return LETTERS[: len(self.options)]

    def option_for(self, letter: str) -> int:
        """The index in the record of the option that was shown with this letter."""
        return option_order(self.variant, len(self.options))[self.letters.index(letter)]


@dataclass(frozen=True)
class Prompting:
    """How a run words its prompts. The default is zero-shot, with the instruction in English."""

    native: bool = False
    template: str = ""
    examples: "Examples | None" = None
    # Whether a passage is part of its question.
    passages: bool = False

    def passage_of(self, record: Record) -> str:
        return record.passage if self.passages else ""


def _questions(
    record: Record, side: Side, controls: Collection[Control], prompting: Prompting
) -> Iterator[Question]:
    words = (native_words(side.language) if prompting.native else None) or ENGLISH_WORDS
    format, count = record.format, len(side.wording.options)
    write = partial(write_prompt, words=words, template=prompting.template, format=format)
    solved = "".join(
        write_example(
            write(each.wording.question, each.wording.options, passage=prompting.passage_of(each.record)),
            each.record.answer or format.key_lines(each.record, each.wording)[0],
            words,
            prompting.template,
        )
        for each in (prompting.examples.before(record, side.language) if prompting.examples else ())
    )
    for variant in variants_for(controls, format, count, bool(record.image)):
        options = tuple(side.wording.options[index] for index in option_order(variant, count))
        hidden = variant == NO_QUESTION
        stem, passage = ("", "") if hidden else (side.wording.question, prompting.passage_of(record))
        prompt = solved + write(HIDDEN_QUESTION if hidden else stem, options, passage=passage)
        image = "" if variant == NO_IMAGE else record.image
        yield Question(
            record.id,
            side.language,
            variant,
            prompt,
            options,
            image,
            MAX_TOKENS[format],
            stem,
            format,
            passage,
        )


def sides_in(record: Record, languages: Collection[str]) -> list[Side]:
    """`languages` holds "native" and language tags."""
    chosen: dict[str, Side] = {}
    for side in record.sides():
        # English is native only to an original of an English-speaking locale, whichever fields hold it.
        native = side.language != ENGLISH or (is_english(record.language) and not record.original_id)
        if side.language in languages or (native and NATIVE in languages):
            chosen.setdefault(side.language, side)
    return list(chosen.values())


def _sides(record: Record, languages: Collection[str]) -> list[Side]:
    chosen = sides_in(record, languages)
    for side in chosen:
        if record.has_options and not 2 <= len(side.wording.options) <= len(LETTERS):
            raise ValueError(f"Item {record.id} needs 2 to {len(LETTERS)} options in {side.language}.")
    return chosen


def questions_for(
    records: Iterable[Record],
    *,
    images: bool,
    languages: Collection[str] = (NATIVE, ENGLISH),
    controls: Collection[Control] = (),
    prompting: Prompting | None = None,
) -> list[Question]:
    """All that a run asks, in a fixed order, so its length is the request estimate.

    Without `images`, image items are left out. `languages` holds "native" and language tags.
    """
    return [
        question
        for record in records
        if images or not record.image
        for side in _sides(record, languages)
        for question in _questions(record, side, controls, prompting or Prompting())
    ]
