"""From records to the prompts that are asked."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.core.records import ENGLISH, LETTERS, Record, Side, is_english
from evaluation.protocol.instructions import native_words
from evaluation.protocol.variants import NO_IMAGE, NO_QUESTION, Control, option_order, variants_for
from exports.formats.question_prompt import ENGLISH_WORDS, write_example, write_prompt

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


def _questions(
    record: Record, side: Side, controls: Collection[Control], prompting: Prompting
) -> Iterator[Question]:
    words = (native_words(side.language) if prompting.native else None) or ENGLISH_WORDS
    template, count = prompting.template, len(side.wording.options)
    solved = "".join(
        write_example(
            write_prompt(each.wording.question, each.wording.options, words, template),
            each.record.answer or "",
            words,
            template,
        )
        for each in (prompting.examples.before(record, side.language) if prompting.examples else ())
    )
    for variant in variants_for(controls, count, bool(record.image)):
        options = tuple(side.wording.options[index] for index in option_order(variant, count))
        stem = "" if variant == NO_QUESTION else side.wording.question
        prompt = write_prompt(HIDDEN_QUESTION if variant == NO_QUESTION else stem, options, words, template)
        image = "" if variant == NO_IMAGE else record.image
        yield Question(record.id, side.language, variant, solved + prompt, options, image, stem=stem)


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
        if not 2 <= len(side.wording.options) <= len(LETTERS):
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
