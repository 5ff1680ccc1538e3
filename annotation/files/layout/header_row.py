"""Finding the header, which may lie under a title and take two rows."""

from collections.abc import Callable, Sequence

from annotation.core.kinds import KINDS
from annotation.files.layout import labels
from annotation.files.layout.format_names import TYPED, typed_heading
from annotation.files.layout.headings import Heading, parse_heading
from annotation.files.layout.names import short_code
from annotation.files.layout.words import words
from annotation.files.tables import KEYS_ROW, Line, Table, filled

Parser = Callable[[str], Heading]
SEARCHED_ROWS = 30
_RECORD_HEADERS = [
    {"modality", "origin", "origin_en", kind.asked.name, f"{kind.asked.name}_en"} for kind in KINDS.values()
]
_QUESTION_MARKS = ("?", "？", "؟")
ANSWER_FIELDS = ("answer", "answer_index", "answer_text")


def is_export(headers: Sequence[str]) -> bool:
    """Whether the columns are the item record's own, in which every cell means just what it says."""
    return any(own.issubset(headers) for own in _RECORD_HEADERS)


def is_header(cells: list[str]) -> bool:
    """An option may read "Dance" or "A", so one known word is not enough."""
    headings = [parse_heading(cell) for cell in filled(cells)]
    if not headings or (not headings[0].field and filled(cells)[0].rstrip().endswith(_QUESTION_MARKS)):
        return False
    fields = [heading.field for heading in headings]
    has_question = "question" in fields
    # "Which is correct?" heads a form's answers, but with no question's header beside it, it is an item.
    has_answer = any(
        field in ANSWER_FIELDS and (has_question or not _is_prompt(cell))
        for field, cell in zip(fields, filled(cells), strict=True)
    )
    has_answer |= has_question and any(typed_heading(cell).field in TYPED for cell in filled(cells))
    has_options = "options" in fields or fields.count("option") > 1
    if has_question and len(fields) > 2 and not any(len(cell) > 40 or "?" in cell for cell in cells):
        return has_answer or has_options or Heading("question") in headings or fields.count("label") > 1
    if sorted(headings) == [Heading("id"), Heading("question")]:
        return True
    has_labels = fields.count("label") > 1 and not any("?" in cell for cell in cells)
    return has_question + has_answer + (has_options or has_labels) > 1


def _is_prompt(cell: str) -> bool:
    return cell.rstrip().endswith(_QUESTION_MARKS) or (parse_heading(cell).loose and " " in cell.strip())


def find_header(table: Table) -> int | None:
    if table.keyed:
        return KEYS_ROW
    lines = table.lines[:SEARCHED_ROWS]
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if is_header(line.cells):
            return following.number if following and _are_halves(line, following) else line.number
    return None


def _are_halves(upper: Line, lower: Line) -> bool:
    if lower.number != upper.number + 1 or is_export(upper.cells):
        return False
    return _continues(upper, lower) or _completes(upper, lower)


def _completes(upper: Line, header: Line) -> bool:
    """Whether a row names columns that the header under it leaves blank, or shares by a merged cell."""
    pairs = [(above.strip(), cell.strip()) for above, cell in zip(upper.cells, header.cells, strict=True)]
    spans = any(cell and not above for above, cell in pairs)
    for (above, cell), (beside, below) in zip(pairs, [*pairs[1:], ("", "")], strict=True):
        # "Dance | Kathak" over the header is a caption and its value.
        is_caption = beside and below and beside != below and parse_heading(beside) == Heading()
        if (
            above
            and (not cell or (cell == above and spans))
            and parse_heading(above).field
            and not is_caption
        ):
            return is_header(header.cells) and (spans or not is_header(upper.cells))
    return False


def _continues(header: Line, line: Line) -> bool:
    """Whether a row is the header's lower half: A B C D under "Options", or languages under each field."""
    own = [(above, cell) for above, cell in zip(header.cells, line.cells, strict=True) if cell.strip()]
    headings = [parse_heading(cell) for above, cell in own if cell != above]
    asked = [cell for above, cell in own if parse_heading(above).field == "question" and cell != above]
    parts = sum(bool(heading.field in ("label", "option") or heading.language) for heading in headings)
    known = sum(heading != Heading() for heading in headings)
    return (
        parts > 1
        and (parts == len(headings) or (known * 4 > len(headings) * 3 and is_header(header.cells)))
        and all(parse_heading(cell).language for cell in asked)
        and any(not above.strip() for above, _cell in own)
    )


def header_lines(table: Table, header_row: int | None) -> list[Line]:
    """The header, after its upper half if it has one."""
    if header_row is None:
        return []
    lines = [line for line in table.lines[: header_row + 1] if header_row - 1 <= line.number <= header_row]
    if not lines or lines[-1].number != header_row:
        return []
    if len(lines) == 2 and not (_are_halves(*lines) or _names_languages(lines[0])):
        return lines[1:]
    return lines


def _names_languages(line: Line) -> bool:
    languages = [parse_heading(cell).language for cell in filled(line.cells)]
    return len(languages) > 1 and all(languages)


def header_texts(table: Table, header_row: int | None) -> list[str]:
    lines = header_lines(table, header_row)
    columns = zip(*(line.cells for line in lines), strict=True) if lines else [()] * table.width
    return [" ".join(dict.fromkeys(cell.strip() for cell in filled(cells))) for cells in columns]


def read_headings(table: Table, header_row: int | None, parse: Parser = parse_heading) -> list[Heading]:
    lines = header_lines(table, header_row)
    if not lines:
        return [Heading()] * table.width
    headings = [parse(cell.strip()) for cell in lines[-1].cells]
    if len(lines) == 2:
        headings = _combine(lines[0].cells, headings, parse)
    cells = lines[-1].cells
    headings = _settle_long_codes(cells, _settle_copies(cells, headings), parse)
    return _settle_labels(_settle_indonesian(cells, headings))


def _combine(upper: list[str], lower: list[Heading], parse: Parser) -> list[Heading]:
    """An upper cell covers the columns to its right, up to the next one."""
    combined, above = [], Heading()
    for cell, heading in zip(upper, lower, strict=True):
        above = parse(cell.strip()) if cell.strip() else above
        named = heading if heading.field or not (heading.language or cell.strip()) else above
        combined.append(named._replace(language=heading.language or above.language))
    return combined


def _settle_copies(cells: list[str], headings: list[Heading]) -> list[Heading]:
    """pandas writes the second "Answer" of a sheet as "Answer.1"."""
    return [
        parse_heading(cell[:-2]) if cell.endswith(".1") and cell[:-2] in cells else heading
        for cell, heading in zip(cells, headings, strict=True)
    ]


def _settle_long_codes(cells: list[str], headings: list[Heading], parse: Parser) -> list[Heading]:
    """Beside options_cat, question_cat is the question in Catalan and not its category."""
    unknown = [at for at, heading in enumerate(headings) if heading == Heading()]
    guesses = {at: parse(" ".join(map(short_code, words(cells[at])))) for at in unknown}
    asked = {guess.language for guess in guesses.values() if guess.field == "question"}
    answered = {guess.language for guess in guesses.values() if guess.field not in ("", "question")}
    known = (asked & answered) - {""}
    return [
        guesses[at] if at in guesses and guesses[at].language in known else own
        for at, own in enumerate(headings)
    ]


def _settle_indonesian(cells: list[str], headings: list[Heading]) -> list[Heading]:
    """Beside options_id, question_id is the question in Indonesian and not an identifier."""
    if not any(
        heading.language == "id" and heading.field.startswith(("option", "label")) for heading in headings
    ):
        return headings
    return [
        Heading("question", language="id")
        if heading.field == "id" and "question" in cell.lower()
        else heading
        for cell, heading in zip(cells, headings, strict=True)
    ]


def _settle_labels(headings: list[Heading]) -> list[Heading]:
    """A bare label is an option when the labels before it are there too."""
    present = {heading.label for heading in headings if heading.field in ("label", "option")}
    run: set[str] = set()
    for alphabet in (("0", *labels.DIGITS), *labels.ALPHABETS):
        length = next((at for at, label in enumerate(alphabet) if label not in present), len(alphabet))
        run.update(alphabet[:length] if length > 1 else ())
    return [
        heading
        if heading.field != "label"
        else heading._replace(field="option")
        if heading.label in run
        else Heading()
        for heading in headings
    ]
