"""Reading the chosen letter out of a reply that can mean nothing else. The model is asked about the rest.

Each release holds a copy of this file for its Inspect task, so it imports only the standard library.
"""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase as LETTERS

_REASONING_ENDS = re.compile(
    r"</(?:think|thinking|thought|reasoning)>|\[/think\]|<\|channel\|>final<\|message\|>|assistantfinal",
    re.IGNORECASE,
)
_REASONING_BEGINS = re.compile(r"<(?:think|thinking|thought|reasoning)>|\[think\]|<\|channel\|>", re.I)
_MARKUP = re.compile(r"<\|\w+\|>|</?answer>|\\(?:boxed|text\w*|math\w*)|\\[()\[\]]|[*_`${}\"“”«»「」]")
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
# Only the words of the prompt's own language, and only where they open the reply.
_OPENING = re.compile(r"(?:(?:the )?(?:correct |final )?answer(?: is\b:?|:))?\s*(?:option )?", re.IGNORECASE)
_LABELLED = re.compile(r"[(\[]?([A-Za-z])(?:[)\].。।!]*|[)\].:,\s–—-]+(.+))", re.DOTALL)
_LONE_CAPITAL = re.compile(r"(?<![A-Za-z])[A-Z](?![A-Za-z])")
_FULL_STOPS = " .。।!'"


def _bare(text: str) -> str:
    return _MARKUP.sub("", text).strip()


def _fold(text: str) -> str:
    return " ".join(_bare(unicodedata.normalize("NFKC", text)).casefold().split()).strip(_FULL_STOPS)


def _by_text(text: str, options: Sequence[str]) -> list[str]:
    folded = _fold(text)
    return [LETTERS[index] for index, option in enumerate(options) if folded and _fold(option) == folded]


def _named(text: str, options: Sequence[str]) -> str | None:
    """The option of which `text` is the label, the wording, or both, and no more."""
    text = _bare(text)
    for rest in (text, _OPENING.sub("", text, count=1)):
        # The prompt asked for a label, so a label wins over an option that is itself a letter.
        if (label := _LABELLED.fullmatch(rest)) and (letter := label[1].upper()) in LETTERS[: len(options)]:
            if not label[2]:
                return letter
            if letter in _by_text(label[2], options) and not _by_text(rest, options):
                return letter
        if len(worded := _by_text(rest, options)) == 1:
            return worded[0]
    return None


def _boxed(text: str, options: Sequence[str]) -> str | None:
    """A box that ends the reply, where no other box differs from it."""
    boxes = list(_BOXED.finditer(text))
    if not boxes or _fold(text[boxes[-1].end() :]):
        return None
    named = {_named(box[1], options) for box in boxes}
    return named.pop() if len(named) == 1 else None


def _signed_off(text: str, options: Sequence[str]) -> str | None:
    """A last line like "Answer: C". After another letter or a question, it may answer something else."""
    before, _, last = _bare(text).rpartition("\n")
    if not last.casefold().startswith("answer:") or re.search("[?؟፧]", before):
        return None
    letter = _named(last, options)
    others = set(_LONE_CAPITAL.findall(before)) & set(LETTERS[: len(options)]) - {letter}
    return None if others or _named(before.partition("\n")[0], options) not in (None, letter) else letter


def follow_up_request(options: Sequence[str]) -> str:
    letters = ", ".join(LETTERS[: len(options)])
    return f"Which option did you choose? Reply with its letter ({letters}) and nothing else."


def parse_reply(reply: str, options: Sequence[str]) -> str | None:
    """The letter of the option that the reply chooses, or None unless that is beyond doubt."""
    text = _REASONING_ENDS.split(unicodedata.normalize("NFKC", reply))[-1]
    if _REASONING_BEGINS.search(text):
        return None
    return _named(text, options) or _boxed(text, options) or _signed_off(text, options)
