"""The words in which a model is asked a question, by `evaluate` and by a release's tasks alike."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation.core.answer_formats import CHOICE, LONG_ANSWER, SHORT_ANSWER, TRUE_FALSE, Format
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
    """One language's instructions and labels. `last_comma` comes before the last letter in a list."""

    instructions: Mapping[Format, str]
    question: str
    answer: str
    statement: str
    passage: str
    last_comma: str = ", "


ENGLISH_WORDS = Words(
    {
        CHOICE: INSTRUCTION,
        TRUE_FALSE: "Decide whether the statement below is true or false. "
        "Reply with the letter of your answer ({letters}) and nothing else.",
        SHORT_ANSWER: "Answer the question below in the language that it is asked in. "
        "Reply with the answer alone, in a word or a few words, and nothing else.",
        LONG_ANSWER: "Answer the question below in the language that it is asked in, in a few sentences.",
    },
    *("Question:", CUE, "Statement:", "Passage:", " or "),
)
# The room for a reply, in tokens.
MAX_TOKENS = {CHOICE: 256, TRUE_FALSE: 256, SHORT_ANSWER: 256, LONG_ANSWER: 1024}


def write_prompt(
    question: str,
    options: Sequence[str],
    words: Words = ENGLISH_WORDS,
    template: str = "",
    *,
    format: Format = CHOICE,
    passage: str = "",
) -> str:
    """Give `passage` only if it is part of the question. It precedes a template that has no place for it."""
    letters, passage = LETTERS[: len(options)], passage.strip()
    # A line break inside an option could pass for the start of the next one.
    lines = [f"{LETTERS[index]}. {' '.join(option.splitlines())}" for index, option in enumerate(options)]
    listed = ", ".join(letters[:-1]) + words.last_comma + letters[-1:]
    values = {
        "instruction": words.instructions[format].format(letters=listed),
        "letters": ", ".join(letters),
        "passage": passage,
        "question": question.strip(),
        "options": "\n".join(lines),
    }
    label = words.statement if format.supplies_options else words.question
    reading = f"{words.passage} {{passage}}\n\n" if passage else ""
    if not template:
        layout = f"{{instruction}}\n\n{reading}{label} {{question}}" + "\n{options}" * bool(options)
    elif any(found["name"] == "passage" for found in PLACEHOLDER.finditer(template)):
        layout = template
    else:
        layout = reading + template
    # One pass, so that braces in a question stay as they are.
    return PLACEHOLDER.sub(lambda found: found["kept"] or values[found["name"]], layout)


def write_example(prompt: str, answer: str, words: Words, template: str) -> str:
    """A solved question. A template that ends with a colon has its own label for the answer."""
    label = "" if template.endswith((":", "：")) else f"\n{words.answer}"
    return f"{prompt}{label} {answer}\n\n"
