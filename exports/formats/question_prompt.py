"""The words in which a model is asked a question, by `evaluate` and by a release's tasks alike."""

from collections.abc import Sequence

from annotation.core.records import LETTERS

INSTRUCTION = (
    "Answer the multiple-choice question below. Exactly one option is right. "
    "Reply with the letter of that option ({letters}) and nothing else."
)
# A model with no chat template reads this on a line after the prompt.
CUE = "Answer:"


def write_prompt(question: str, options: Sequence[str]) -> str:
    *others, last = list(LETTERS[: len(options)])
    instruction = INSTRUCTION.format(letters=f"{', '.join(others)} or {last}")
    # A line break inside an option could pass for the start of the next one.
    lines = [f"{LETTERS[index]}. {' '.join(option.splitlines())}" for index, option in enumerate(options)]
    return "\n".join([instruction, "", f"Question: {question.strip()}", *lines])
