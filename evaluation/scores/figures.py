"""Figures of a table with a row for each model and a score in each cell."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from annotation.checks.translation import gettext as _
from evaluation.scores.accuracy import Score
from evaluation.scores.canvas import INK, FigureFormat, label, render
from evaluation.scores.tables import Table

__all__ = ["FigureFormat", "bar_chart", "heat_table"]

# Okabe and Ito's colours, which stay apart for colour-blind readers. Hatching tells them apart in grey.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
HATCHES = ("", "///", "...", "\\\\\\", "xxx", "---")


class _Point(NamedTuple):
    row: int
    column: int
    value: float
    low: float
    high: float
    n: int


def _points(table: Table) -> Iterator[_Point]:
    for row, cells in enumerate(table.rows):
        for column, cell in enumerate(cells[1:]):
            if isinstance(cell, Score) and cell.n:
                value, low, high = (100 * (rate or 0) for rate in (cell.accuracy, cell.low, cell.high))
                yield _Point(row, column, value, low, high, cell.n)


def _texts(table: Table) -> list[str]:
    return [table.title, *table.header, *(str(row[0]) for row in table.rows), _note(), _("Chance")]


def _note() -> str:
    return _("Accuracy in percent, with 95% intervals.")


def _shape(table: Table) -> tuple[int, int]:
    return max(len(table.rows), 1), max(len(table.header) - 1, 1)


def _draw_heat(table: Table, axes: Any) -> None:
    from matplotlib import colormaps
    from matplotlib.patches import Rectangle

    rows, columns = _shape(table)
    for point in _points(table):
        x, y = point.column, point.row
        colour = colormaps["YlOrBr"](point.value / 100)
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=colour, edgecolor="white", linewidth=2))
        write = partial(axes.text, ha="center", va="center", color="white" if point.value > 72 else "black")
        write(x, y - 0.17, f"{point.value:.1f}", fontsize=10)
        write(x, y + 0.2, f"{point.low:.0f}–{point.high:.0f}\nn={point.n}", fontsize=6)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), frame_on=False)
    axes.set_xticks(range(len(table.header) - 1), [label(name, 11) for name in table.header[1:]], fontsize=8)
    axes.set_yticks(range(len(table.rows)), [label(str(row[0]), 30) for row in table.rows])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.set_xlabel(_note(), loc="left", fontsize=8)
    axes.set_title(label(table.title, 80), loc="left", pad=10)


def _draw_bars(table: Table, axes: Any) -> None:
    from matplotlib.patches import Patch

    rows, columns = _shape(table)
    width = 0.8 / rows
    looks: list[dict[str, Any]] = [
        {"facecolor": COLOURS[row % len(COLOURS)], "hatch": HATCHES[row % len(HATCHES)], "edgecolor": "white"}
        for row in range(len(table.rows))
    ]
    for point in _points(table):
        x = point.column - 0.4 + width * (point.row + 0.5)
        axes.bar(x, point.value, width, **looks[point.row])
        axes.vlines(x, point.low, point.high, color=INK, linewidth=1)
        axes.text(x, point.high + 1, f"{point.value:.1f}", ha="center", va="bottom", fontsize=6.5)
    handles = [Patch(**look) for look in looks]
    names = [label(str(row[0]), 30) for row in table.rows]
    chances = {
        round(cell.chance, 6) for row in table.rows for cell in row if isinstance(cell, Score) and cell.chance
    }
    if len(chances) == 1:
        handles.append(axes.axhline(100 * chances.pop(), color=INK, linestyle="--", linewidth=0.8))
        names.append(_("Chance"))
    if handles:
        axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(0, 100), ylabel=_note())
    axes.set_xticks(range(len(table.header) - 1), [label(name, 12) for name in table.header[1:]])
    axes.set_title(label(table.title, 80), loc="left", pad=16)


def heat_table(table: Table, format: FigureFormat) -> bytes:
    """Each cell states its accuracy, interval and n. The colour scale is always 0 to 100%."""
    rows, columns = _shape(table)
    return render(partial(_draw_heat, table), (0.8 * columns, 0.55 * rows), _texts(table), format)


def bar_chart(table: Table, format: FigureFormat) -> bytes:
    """A group of bars for each column, with intervals and the level of chance."""
    rows, columns = _shape(table)
    return render(partial(_draw_bars, table), (max(1.1, 0.33 * rows) * columns, 3), _texts(table), format)
