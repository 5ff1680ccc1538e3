import csv
import io
from xml.etree import ElementTree

import pytest

from evaluation.scores import (
    Table,
    accuracy,
    bar_chart,
    heat_table,
    leaderboard_table,
    leaderboards,
    to_csv,
    to_latex,
)
from tests.evaluation.items import answer, record

ODD = r"_$\frac{1$ <b>&%"
ROWS = [
    *(answer(record(n, dance="=1+1"), 2 * (n < 3), ODD) for n in range(4)),
    *(answer(record(n, dance="$x$\x01"), 2, "[best]") for n in range(4, 6)),
]
TABLE = Table(
    "50% of #1",
    ["Model", "$x$\x01", "=1+1"],
    [["[best]", accuracy(ROWS[4:]), None], [ODD, None, accuracy(ROWS[:4])]],
)
figures = pytest.mark.parametrize("figure", [heat_table, bar_chart])


def read(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_csv_has_n_and_limits_and_no_formula():
    best, odd = read(to_csv(TABLE))
    assert (odd["Model"], odd["'=1+1 accuracy"], odd["'=1+1 n"], best["'=1+1 n"]) == (ODD, "0.75", "4", "")
    assert float(odd["'=1+1 low"]) < 0.75 < float(odd["'=1+1 high"])


def test_a_leaderboard_downloads_with_classes_and_counts():
    rows = read(to_csv(leaderboard_table(leaderboards(ROWS)["text"], classes={ODD: "SLM"})))
    assert [(row["Class"], row["Micro accuracy"], row["Answers"]) for row in rows] == [
        *(("", "1.0", "2"), ("SLM", "0.75", "4"))
    ]


def test_a_lead_is_in_the_unit_of_the_accuracies_beside_it():
    scores = (("a", 5), ("b", 3))
    rows = [answer(record(n), 2 * (n < right), model) for model, right in scores for n in range(7)]
    table = leaderboard_table(leaderboards(rows)["text"])
    latex = to_latex(table)
    assert "}71.4\\" in latex and "}$+28.6$\\" in latex and "percentage points" in latex
    first = read(to_csv(table))[0]
    assert (first["Micro accuracy"], first["Lead over next"]) == ("0.714286", "0.285714")


def test_latex_escapes_every_label():
    latex = to_latex(TABLE)
    assert r"\_\$\textbackslash{}frac\{1\$ \textless{}b\textgreater{}\&\% & -- & " in latex
    assert "\n{[}best{]} & " in latex
    assert r"\caption{50\% of \#1. " in latex
    assert "75.0" in latex and "\x01" not in latex


@figures
def test_svg_labels_stay_text(figure):
    texts = [each.text for each in ElementTree.fromstring(figure(TABLE, "svg")).findall(".//{*}text")]
    assert {ODD, "$x$", "=1+1", "50% of #1", "75.0"} <= set(texts)


@figures
@pytest.mark.parametrize(("format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_same_scores_give_the_same_file(figure, format, start):
    assert figure(TABLE, format) == figure(TABLE, format)
    assert figure(Table("", ["Model"], []), format).startswith(start)
