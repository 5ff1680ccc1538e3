"""Aiken, the plain text that Moodle imports: a question, a line for each option, and "ANSWER: B"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.files.errors import excerpt
from annotation.files.formats.delimited import SAMPLE_CHARACTERS, SEPARATORS
from annotation.files.formats.documents import fill_with_objects
from annotation.files.layout import labels
from annotation.files.layout.header_row import is_header
from annotation.files.layout.headings import parse_heading
from annotation.files.layout.keys import bare_label
from annotation.files.layout.options import leading_label
from annotation.files.tables import Table

_LINE_END = re.compile(r"\r\n|\r|\n")
_OPEN_CELL = re.compile(rf'(^|[{SEPARATORS}])"[^"]*$')
_NAMED = re.compile(r"([^:：]{2,30})[:：]\s*(.*)")


@dataclass(slots=True)
class Block:
    """One item's lines. `named` are its answer and what follows that, such as "Explanation: ..."."""

    number: int
    question: list[str]
    options: list[str] = field(default_factory=list)
    named: dict[str, str] = field(default_factory=dict)

    def as_object(self) -> dict[str, Any]:
        name, passage = _named(self.question[0])
        asked = "\n".join(self.question[1:]).strip()
        # A passage of several lines has no clear end, so it stays in the question.
        if name == "source_passage" and passage and asked and "\n" not in asked and name not in self.named:
            return {"question": asked, "options": self.options, name: passage, **self.named}
        return {"question": "\n".join(self.question).strip(), "options": self.options, **self.named}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in _LINE_END.split(text)]


def _named(line: str) -> tuple[str, str]:
    found = _NAMED.fullmatch(line)
    name = parse_heading(found[1]).field if found else ""
    return (name, found[2]) if found and name not in ("", "label", "option", "question") else ("", "")


def _label(line: str) -> str:
    return (leading_label(line) or ("", ""))[0]


def _marker(line: str) -> str:
    return line.removesuffix((leading_label(line) or ("", ""))[1]).strip()


def _keys(lines: list[str]) -> list[str]:
    given = (text for name, text in map(_named, lines) if name == "answer")
    return [label for text in given if (label := bare_label(text) or _label(text))]


def is_aiken(text: str) -> bool:
    """A cell of a table may hold such lines too, but then a header or a quote comes first."""
    lines = _lines(text[:SAMPLE_CHARACTERS].strip())[:200]
    first = lines[0][:1000]
    if _OPEN_CELL.search(first) or any(is_header(first.split(mark)) for mark in SEPARATORS):
        return False
    return bool(keys := _keys(lines)) and any(
        len(block.options) > 1 and "answer" in block.named and not block.named["answer"].count('"')
        for block in _blocks(lines, labels.alphabet_of(keys))
    )


def read_aiken(text: str, table: Table) -> Table:
    """The options keep their labels here, and lose them by the rule for any sheet."""
    lines = _lines(text)
    blocks = list(_blocks(lines, labels.alphabet_of(_keys(lines))))
    spaced = [block for block in blocks if "\n\n" in block.as_object()["question"]]
    if len(blocks) > 1 and spaced == blocks[:1]:
        _drop_title(blocks[0], table)
    return fill_with_objects(table, ((block.number, block.as_object()) for block in blocks))


def _drop_title(first: Block, table: Table) -> None:
    """What stands apart above the first question, where no other question has two paragraphs."""
    size = first.question.index("")
    note = _("Not an item: “%(text)s”") % {"text": excerpt(" ".join(first.question[:size]))}
    table.notes.append(f"{table.place(first.number)}: {note}")
    first.number, first.question = first.number + size + 1, first.question[size + 1 :]


def _blocks(lines: list[str], alphabet: labels.Alphabet) -> Iterator[Block]:
    block: Block | None = None
    # Lines after an option continue it, unless a first label shows that they were the next question.
    waiting: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        label, (name, text) = _label(line), _named(line)
        if block and block.named:
            name, text = _after_answer(lines, number, alphabet)
        if block and name and name not in block.named and (block.named or name == "answer"):
            _continue_option(block, waiting)
            block.named[name] = text
        elif block and not block.named and not block.options and label != alphabet[0]:
            block.question.append(line)
        elif not line:
            continue
        elif block is None or block.named:
            yield from [block] if block else []
            block = Block(number, [line])
        elif label == alphabet[0] and block.options and _marker(line) != _marker(block.options[0]):
            # What looked like options were statements that the question lists.
            block.question += [*block.options, *(text for _number, text in waiting)]
            block.options, waiting = [line], []
        elif label == alphabet[0] and waiting:
            yield block
            block, waiting = Block(waiting[0][0], [text for _number, text in waiting], [line]), []
        elif label in alphabet[: len(block.options) + 2]:
            _continue_option(block, waiting)
            block.options.append(line)
        else:
            waiting.append((number, line))
    if block:
        _continue_option(block, waiting)
        yield block


def _after_answer(lines: list[str], number: int, alphabet: labels.Alphabet) -> tuple[str, str]:
    """The field that this line adds to the item above it. There is none if it opens the next item."""
    line, following = lines[number - 1], "".join(lines[number : number + 1])
    name, text = _named(line)
    if not lines[number - 2]:
        return (name, text) if name == "explanation" else ("", "")
    if not following:
        # Between an answer and a blank line, "FEEDBACK: ..." is a field too.
        return (found[1], found[2]) if not name and (found := _NAMED.fullmatch(line)) else (name, text)
    opens = name != "explanation" and (name == "source_passage" or _label(following) == alphabet[0])
    return ("", "") if opens else (name, text)


def _continue_option(block: Block, waiting: list[tuple[int, str]]) -> None:
    if waiting:
        block.options[-1] = "\n".join([block.options[-1], *(line for _number, line in waiting)])
        waiting.clear()
