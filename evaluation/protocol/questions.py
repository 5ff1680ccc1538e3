"""From records to the prompts that are asked."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from annotation.core.records import ENGLISH, LETTERS, Record, Side, is_english
from evaluation.protocol.variants import NO_IMAGE, NO_QUESTION, Control, option_order, variants_for
from exports.formats.question_prompt import write_prompt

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


def _question(record: Record, side: Side, variant: str) -> Question:
    options = tuple(side.wording.options[index] for index in option_order(variant, len(side.wording.options)))
    stem = "" if variant == NO_QUESTION else side.wording.question
    prompt = write_prompt(HIDDEN_QUESTION if variant == NO_QUESTION else stem, options)
    image = "" if variant == NO_IMAGE else record.image
    return Question(record.id, side.language, variant, prompt, options, image, stem=stem)


def _sides(record: Record, languages: Collection[str]) -> list[Side]:
    chosen: dict[str, Side] = {}
    for side in record.sides():
        # An item of an English-speaking locale is native even when it is held in the English fields.
        native = not side.suffix or is_english(record.language)
        if side.language in languages or (native and NATIVE in languages):
            if not 2 <= len(side.wording.options) <= len(LETTERS):
                raise ValueError(f"Item {record.id} needs 2 to {len(LETTERS)} options in {side.language}.")
            chosen.setdefault(side.language, side)
    return list(chosen.values())


def questions_for(
    records: Iterable[Record],
    *,
    images: bool,
    languages: Collection[str] = (NATIVE, ENGLISH),
    controls: Collection[Control] = (),
) -> list[Question]:
    """All that a run asks, in a fixed order, so its length is the request estimate.

    Without `images`, image items are left out. `languages` holds "native" and language tags.
    """
    return [
        _question(record, side, variant)
        for record in records
        if images or not record.image
        for side in _sides(record, languages)
        for variant in variants_for(controls, len(side.wording.options), bool(record.image))
    ]
