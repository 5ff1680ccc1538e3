"""Reading the chosen letter out of a reply that can mean nothing else. The model is asked about the rest.

Each release holds a copy of this file for its Inspect task, so it imports only the standard library.
"""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase as LETTERS

_THINK = r"(?:seed:)?(?:think|thinking|thought|reasoning)"
_REASONING_ENDS = re.compile(
    rf"</{_THINK}>|\[/think\]|<\|end_\w*{_THINK}\|>|<\|channel\|>final<\|message\|>|assistantfinal",
    re.IGNORECASE,
)
_REASONING_BEGINS = re.compile(rf"<{_THINK}>|\[think\]|<\|\w*{_THINK}\|>|<\|channel\|>", re.I)
_MARKUP = re.compile(
    r"<\|\w+\|>|```json|</?answer>|\\(?:boxed|text\w*|math\w*)|\\[()\[\]]|[*_`${}\"„“”«»「」【】\u200e\u200f\ufeff]"
)
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
# Only the words of the prompt's own language, and only where they open the reply.
_OPENING = re.compile(r"(?:(?:the )?(?:correct |final )?answer(?: is\b:?|:))?\s*(?:option )?", re.IGNORECASE)
_LABELLED = re.compile(
    r"[(\[]?([A-Za-z])(?:[)\].。।۔።!]{0,2}|[)\].:,、\s–—-]+(?:\((.+)\)\.?|(.+)))", re.DOTALL
)
_LONE_CAPITAL = re.compile(r"(?<![A-Za-z])[A-Z](?![A-Za-z])")
_SENTENCE_END = re.compile(r"(?<![A-Z])(?:[.!?]\s|[。।۔።])|\n")
_QUESTION = re.compile("[?؟፧]")
_SHELLS = (
    re.compile(r"\*{0,2}(?:the )?(?:correct |final )?answer(?: is\b:?|:|\*\*:)(?:\*\*\s)?(.+)", re.I | re.S),
    re.compile(r"\$*\\boxed\{(?:\\text\{)?([^{}]+)\}{1,2}\$*\.?"),
    re.compile(r"\*\*(?:the )?(?:correct |final )?answer(?: is\b:?|:)([^*]+)\*\*\.?", re.I),
    re.compile(r"<answer>([^<>]+)</answer>"),
)
_FULL_STOPS = " .。।۔።!'"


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
            if not (wording := label[2] or label[3]):
                # A small letter is no label that was shown, and may be a word: "a" in French.
                return None if label[1].islower() and set(_by_text(rest, options)) - {letter} else letter
            if letter in _by_text(wording, options) and not _by_text(rest, options):
                return letter
        if len(worded := _by_text(rest, options)) == 1:
            return worded[0]
    return None


def _mentioned(text: str, options: Sequence[str]) -> set[str]:
    """The options whose label or wording is anywhere in `text`."""
    folded = _fold(text)
    worded = {LETTERS[index] for index, option in enumerate(options) if _fold(option) in folded}
    return worded | set(_LONE_CAPITAL.findall(_bare(text))) & set(LETTERS[: len(options)])


def _boxed(text: str, options: Sequence[str]) -> str | None:
    """A box that ends the reply, where no other box differs from it."""
    boxes = list(_BOXED.finditer(text))
    if not boxes or _fold(text[boxes[-1].end() :]):
        return None
    named = {_named(box[1], options) for box in boxes}
    before = text[: boxes[-1].start()]
    # As in "C, not \boxed{B}" and "B or \boxed{C}".
    rivals = _mentioned(_SENTENCE_END.split(before)[-1], options)
    first, _, later = before.lstrip().partition("\n")
    # An answer, and then a question that the model made up.
    if _QUESTION.search(later) and len(answered := _mentioned(first, options)) == 1:
        rivals |= answered
    return named.pop() if len(named | rivals) == 1 else None


def _signed_off(text: str, options: Sequence[str]) -> str | None:
    """A last line like "Answer: C". After text on another option or none, it may answer something else."""
    before, _, last = _bare(text).rpartition("\n")
    if not last.casefold().startswith("answer:") or _QUESTION.search(before):
        return None
    letter = _named(last, options)
    opening = _named(before.partition("\n")[0], options)
    return letter if _mentioned(before, options) == {letter} and opening in (None, letter) else None


def follow_up_request(options: Sequence[str]) -> str:
    letters = ", ".join(LETTERS[: len(options)])
    return f"Which option did you choose? Reply with its letter ({letters}) and nothing else."


def parse_reply(reply: str, options: Sequence[str]) -> str | None:
    """The letter of the option that the reply chooses, or None unless that is beyond doubt."""
    *reasoning, text = _REASONING_ENDS.split(unicodedata.normalize("NFKC", reply))
    # What follows an answer and new reasoning may be about something else.
    answered = (
        reasoning and len(parts := _REASONING_BEGINS.split(reasoning[0])) > 1 and _named(parts[0], options)
    )
    if answered or _REASONING_BEGINS.search(text):
        return None
    return _named(text, options) or _boxed(text, options) or _signed_off(text, options)


def without_reasoning(reply: str) -> str:
    """What the model says once it has thought. Empty if it never stopped thinking."""
    text = _REASONING_ENDS.split(reply)[-1]
    return "" if _REASONING_BEGINS.search(text) else text.strip()


def short_readings(reply: str) -> list[str]:
    """The whole reply, with and without a box or an "Answer:" around it. One of them must be the answer."""
    text = without_reasoning(reply)
    return list(dict.fromkeys([text, *(found[1] for each in _SHELLS if (found := each.fullmatch(text)))]))
