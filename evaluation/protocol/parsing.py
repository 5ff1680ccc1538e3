"""Reading the chosen letter out of a model's own words. When in doubt, there is none."""

import re
import unicodedata
from collections.abc import Sequence

from annotation.core.records import LETTERS

# Repeats are bounded where a model stuck on one character would make the search quadratic.
_REASONING = re.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*$", re.DOTALL | re.IGNORECASE)
_MARKUP = re.compile(r"\\(?:boxed|text\w*|math\w*)|\\[()\[\]]|</?answer>|[*_`${}\"“”«»「」]")
# Other scripts may touch the letter, as in 答案是B. "A.D.", "I'm" and "B-boying" are not letters.
_EDGE = r"A-Za-zÀ-ɏ0-9"
_LETTER = rf"(?<![{_EDGE}])(?<![A-Za-z][.'’-])([A-Z])(?![{_EDGE}]|[.'’-][A-Za-z])"
_ALONE = re.compile(r"(?:(?:answer|option)(?: is)?\W)?\W*([a-z])\W*", re.IGNORECASE)
# In the same normal form as the reply, which splits a Thai vowel in two.
_ANSWER_WORDS = unicodedata.normalize(
    "NFKC",
    "answer|réponse|antwort|resposta|respuesta|jawaban(?:nya)?|whakautu|答案|答え|正解|回答"
    "|उत्तर|الإجابة|الجواب|คำตอบ|መልስ|መልሱ|පිළිතුර|(?:correct|right|best) (?:option|choice)",
)
_LINKS = (
    "is|would be|should be|must be|est|ist|lautet|é|es|adalah|ko|correcte|correta|是|为|は|है"
    "|هي|هو|الصحيحة|คือ|option|choice|letter|the|a(?= [A-Z])|la|ข้อ"
)
_STATED = re.compile(rf"(?i:{_ANSWER_WORDS})(?:[\s:=(\['–—-]|(?i:{_LINKS}))*{_LETTER}")
_PICKED = re.compile(
    rf"(?i:\b(?:pick|choose|select|say|go with|it is|it's)(?: option| choice)?)[\s:(\[]+{_LETTER}"
)
_ENDORSED = re.compile(rf"{_LETTER}[)\]]? (?:is (?:the )?(?:correct|right|best|answer)\b|です|है)")
_LABEL = re.compile(rf"^\W{{0,8}}(?:(?i:option) )?{_LETTER}(?:[.):\]]|\s[–—-]|\s*$)", re.MULTILINE)
_ANOTHER = re.compile(
    rf"\W{{0,8}}?(?:\b(?:or|and|ou|et|oder|und|atau)\b|[,/&、或和か])\W{{0,8}}(?:(?i:option) )?{_LETTER}"
)
_DENIED = re.compile(r"(?:\bnot|n't|\bnever|\bcannot|\bwrong|\bincorrect)\s+(?:\w+\s+)?$", re.IGNORECASE)
_DISMISSED = re.compile(r"\W*(?:is|was) (?:not|wrong|incorrect)\b|\W*(?:ではありません|नहीं)")
_WORD_FOLLOWS = re.compile(r" (?!is\b|because\b|since\b|as\b|seems\b|est\b|ist\b)[a-zà-ÿ]")
_INTRODUCTION = re.compile(rf"^.*(?:{_ANSWER_WORDS})(?:\s+is\b)?\s*:?", re.IGNORECASE | re.DOTALL)


def _fold(text: str) -> str:
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", text))
    return " ".join(text.casefold().split()).strip(" .。।!'")


def _by_text(text: str, options: Sequence[str]) -> set[str]:
    folded = _fold(text)
    return {LETTERS[index] for index, option in enumerate(options) if folded and _fold(option) == folded}


def _named(match: re.Match[str], options: Sequence[str]) -> set[str]:
    """The letters that one mention stands for: none if it is denied, two if it is torn."""
    letter, after = match[1], match.string[match.end(1) : match.end(1) + 1000].partition("\n")[0]
    if _DENIED.search(match.string[max(0, match.start() - 40) : match.start()]) or _DISMISSED.match(after):
        return set()
    if (other := _ANOTHER.match(after)) and other[1] in LETTERS[: len(options)]:
        return {letter, other[1]}
    # "A" and "I" also begin sentences.
    if letter in "AI" and _WORD_FOLLOWS.match(after):
        return set()
    # "B. Kathak", where Kathak is D, names two options.
    labelled = _by_text(after.lstrip(".):] -"), options)
    return {letter} if letter in labelled else {letter} | labelled


def _candidates(text: str, options: Sequence[str]) -> set[str]:
    """What the most explicit kind of evidence says."""
    if alone := _ALONE.fullmatch(text):
        letter = alone[1].upper()
        # The prompt asked for a label, so a label wins over an option that is itself a letter.
        return {letter} if letter in LETTERS[: len(options)] else _by_text(text, options)
    if whole := _by_text(text, options):
        return whole
    if text[1:2] == " " and _by_text(text[2:], options) == {text[0]}:
        return {text[0]}
    stated = [named for match in _STATED.finditer(text) if (named := _named(match, options))]
    if stated:
        # A model that corrects itself means its last word.
        return stated[-1]
    for patterns in ((_PICKED, _ENDORSED), (_LABEL,)):
        matches = [match for pattern in patterns for match in pattern.finditer(text)]
        if letters := {letter for match in matches for letter in _named(match, options)}:
            return letters
    return _by_text(_INTRODUCTION.sub("", text), options)


def parse_reply(reply: str, options: Sequence[str]) -> str | None:
    """The letter of the one option that the reply chooses, by label or by its whole text."""
    text = unicodedata.normalize("NFKC", reply)
    text = _MARKUP.sub("", _REASONING.sub("", text).replace("<answer>", "Answer: ")).strip()
    candidates = _candidates(text, options)
    if len(candidates) == 1 and (letter := candidates.pop()) in LETTERS[: len(options)]:
        return letter
    return None
