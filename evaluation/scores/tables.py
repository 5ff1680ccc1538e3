"""Tables of scores, and their CSV and LaTeX forms."""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from annotation.checks.translation import gettext as _
from evaluation.scores.accuracy import Score, TypedScore
from evaluation.scores.comparisons import Difference, Standing

Cell = Score | Difference | str | int | float | None
_PARTS = ("accuracy", "low", "high", "n")
# LaTeX cannot break a table, and what passes the page's end is lost. A row with intervals takes two lines.
LINES_A_PAGE = 44
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these would be read as part of the line break before it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}


class Rate(float):
    """A fraction that LaTeX prints in percent, like the scores beside it."""


@dataclass(frozen=True, slots=True)
class Table:
    """Each row begins with its label."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def one_line(text: str) -> str:
    """Without control characters, which neither TeX nor XML takes."""
    return re.sub("[\0-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+", " ", text)


def leaderboard_table(
    standings: Sequence[Standing], title: str = "", classes: Mapping[str, str] | None = None
) -> Table:
    header = [_("Model"), _("Class"), _("Micro"), _("Macro")]
    header += [_("Answers"), _("Unparsed"), _("Refused"), _("Cut off"), _("Errors")]
    if any(isinstance(each.micro, TypedScore) for each in standings):
        header += [_("Wrong"), _("Unmatched"), _("Ungraded"), _("Model-labelled"), _("Graded by a person")]
    header += [_("Lead over next"), _("p against next")]
    rows: list[list[Cell]] = [
        [
            *(each.model, (classes or {}).get(each.model), each.micro, each.macro),
            *(each.micro.n, each.micro.unparsed, each.micro.refused, each.micro.cut_off, each.micro.errors),
            *_grades(each.micro),
            *((each.lead, each.lead.p_value) if each.lead else (None, None)),
        ]
        for each in standings
    ]
    return Table(title, header, rows)


def _grades(score: Score) -> tuple[int, ...]:
    if not isinstance(score, TypedScore):
        return ()
    return score.wrong, score.unmatched, score.ungraded, score.model_labelled, score.person_labelled


def to_csv(table: Table) -> bytes:
    """A score takes four columns: accuracy and its limits as fractions, and n."""
    from annotation.files.writing import write_table

    wide = [any(isinstance(row[index], Score) for row in table.rows) for index in range(len(table.header))]
    header: list[str] = []
    for name, is_score in zip(table.header, wide, strict=True):
        header += [f"{name} {part}" for part in _PARTS] if is_score else [name]
    rows = [
        [value for cell, is_score in zip(row, wide, strict=True) for value in _spread(cell, is_score)]
        for row in table.rows
    ]
    stream = io.BytesIO()
    write_table(header, rows, stream, "csv")
    return stream.getvalue()


def _spread(cell: Cell, is_score: bool) -> list[str | int | float | None]:
    if isinstance(cell, Score):
        return [None if (value := getattr(cell, part)) is None else round(value, 6) for part in _PARTS]
    if isinstance(cell, Difference):
        return [round(cell.difference, 6)]
    if isinstance(cell, Rate):
        return [round(cell, 6)]
    return [cell, *[None] * (len(_PARTS) - 1)] if is_score else [cell]


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in one_line(text))


def _stacked(figure: str, limits: str) -> str:
    return r"\begin{tabular}[t]{@{}r@{}}" + rf"{figure}\\[-3pt]\tiny {limits}" + r"\end{tabular}"


def _latex_points(difference: float) -> str:
    return f"${100 * difference:+.1f}$"


def _latex_cell(cell: Cell) -> str:
    if isinstance(cell, Score):
        if cell.accuracy is None or cell.low is None or cell.high is None:
            return "--"
        return _stacked(f"{100 * cell.accuracy:.1f}", f"{100 * cell.low:.1f}--{100 * cell.high:.1f}")
    if isinstance(cell, Difference):
        return _stacked(
            _latex_points(cell.difference), f"{_latex_points(cell.low)}, {_latex_points(cell.high)}"
        )
    if isinstance(cell, Rate):
        return f"${100 * cell:.1f}$"
    if isinstance(cell, float):
        return "$<$0.001" if 0 < cell < 0.001 else f"{cell:.3f}".replace("-", "$-$")
    return "--" if cell is None else _latex_text(str(cell))


def to_latex(table: Table) -> str:
    """Percentages above their intervals. A table wider than the line is scaled, and a long one is split."""
    header, *rows = [" & ".join(map(_latex_cell, row)) + r" \\" for row in (table.header, *table.rows)]
    note = _("Accuracy in percent, with 95% intervals.")
    if any(isinstance(cell, Difference) for row in table.rows for cell in row):
        note += " " + _("A lead is in percentage points, on the questions that both models answered.")
    caption = f"{table.title.rstrip('.')}. {note}" if table.title else note
    stacked = any(isinstance(cell, Score | Difference) for row in table.rows for cell in row)
    most = LINES_A_PAGE // (1 + stacked)
    lines = [r"% Needs booktabs and graphicx. Labels in other scripts need XeLaTeX or LuaLaTeX."]
    for start in range(0, len(rows) or 1, most):
        told = f"{caption} {_('Continued.')}" if start else caption
        lines += _latex_table(told, len(table.header), header, rows[start : start + most])
    return "\n".join(lines) + "\n"


def _latex_table(caption: str, columns: int, header: str, rows: list[str]) -> list[str]:
    return [
        r"\begin{table}",
        r"\centering",
        r"\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{_latex_text(caption)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * (columns - 1)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table}",
    ]
