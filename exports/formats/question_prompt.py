"""The words in which a model is asked a question, by `evaluate` and by a release's tasks alike."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from annotation.core.records import LETTERS

INSTRUCTION = (
    "Answer the multiple-choice question below. Exactly one option is right. "
    "Reply with the letter of that option ({letters}) and nothing else."
)
# A model with no chat template reads this on a line after the prompt.
CUE = "Answer:"
# `{{name}}` stands for the text `{name}`. Any other brace is text as it is.
PLACEHOLDER = re.compile(r"\{(?P<kept>\{\w+\})\}|\{(?P<name>[A-Za-z_]{2,})\}")


class Words(NamedTuple):
    """One language's instruction and labels. `last_comma` comes before the last letter in a list."""

    instruction: str
    question: str
    answer: str
    last_comma: str = ", "


ENGLISH_WORDS = Words(INSTRUCTION, "Question:", CUE, " or ")


def write_prompt(
    question: str, options: Sequence[str], words: Words = ENGLISH_WORDS, template: str = ""
) -> str:
    *others, last = list(LETTERS[: len(options)])
    # A line break inside an option could pass for the start of the next one.
    lines = [f"{LETTERS[index]}. {' '.join(option.splitlines())}" for index, option in enumerate(options)]
    values = {
        "instruction": words.instruction.format(letters=", ".join(others) + words.last_comma + last),
        "letters": ", ".join([*others, last]),
        "question": question.strip(),
        "options": "\n".join(lines),
    }
    layout = template or f"{{instruction}}\n\n{words.question} {{question}}\n{{options}}"
    # One pass, so that braces in a question stay as they are.
    return PLACEHOLDER.sub(lambda found: found["kept"] or values[found["name"]], layout)


def write_example(question: str, options: Sequence[str], letter: str, words: Words, template: str) -> str:
    """A solved question. A template that ends with a colon has its own label for the answer."""
    label = "" if template.endswith((":", "：")) else f"\n{words.answer}"
    return f"{write_prompt(question, options, words, template)}{label} {letter}\n\n"
