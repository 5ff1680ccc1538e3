"""Every character of a file's cells is stored, or is in a label that the report says was removed."""

import json
import random
from collections import Counter

import pytest

from tests.files.making import TABLE, codes, native, read
from tests.files.test_options_and_keys import quoted

PIECES = [
    *(
        ".5",
        "-3",
        "1.5",
        "2:3",
        "1-2",
        "(1)",
        "(2)",
        "(b)",
        "①",
        "A.",
        "B)",
        ".NET",
        "[0, 1]",
        "$1.50",
        "25%",
    ),
    *("...", ",", ";", ":", '"', "'", "\\", "and", "only", "Dhol", "None", "घुँघरू", "舞", "رقص", "ශ්‍රී"),
]
LABELS = [
    *(["A)", "B)", "C)", "D)"], ["a.", "b.", "c.", "d."], ["(1)", "(2)", "(3)", "(4)"], [*"①②③④"]),
    *(["क)", "ख)", "ग)", "घ)"], ["i)", "ii)", "iii)", "iv)"], ["A:", "B:", "C:", "D:"], [""] * 4, [""] * 4),
]
OTHERS = ["context", "text", "explanation", "source", "credit", "id", "subject", "choice_type", "Time (sec)"]
REMOVED = "These labels were removed from the options: "


def words(chance):
    return chance.choice(["", " ", ", "]).join(chance.choices(PIECES, k=chance.randint(1, 3)))


def as_columns(options):
    return dict(zip("ABCD", options, strict=True))


LAYOUTS = {
    "columns": as_columns,
    "list": lambda options: {"options": json.dumps(options)},
    "object": lambda options: {"options": json.dumps(as_columns(options))},
    "lines": lambda options: {"options": "\n".join(options)},
}


def stored_text(record):
    wording, source = record.native, record.source
    kept = [wording.question, *wording.options, wording.explanation, record.id, *record.extra.values()]
    return "".join([*kept, *([source.passage, source.credit] if source else [])])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(4))
def test_each_character_is_stored_or_reported(tmp_path, layout, seed):
    chance = random.Random(f"{layout}{seed}")
    for _file in range(20):
        labels, others = chance.choice(LABELS), chance.sample(OTHERS, 3)
        rows, typed = [], []
        for number in range(chance.randint(1, 5)):
            own = labels if chance.random() < 0.8 else chance.choice(LABELS)
            options = [f"{label}{chance.choice(['', ' '])}{words(chance)}" for label in own]
            cells = {"question": f"Which {number} {words(chance)}?"}
            cells |= {name: f"Row {number} {name} {words(chance)}" for name in others}
            rows.append(cells | LAYOUTS[layout](options) | {"answer": "B"})
            typed.append("".join([*cells.values(), *options]))
        text = json.dumps(rows) if seed % 2 else quoted(rows[0], *(row.values() for row in rows))
        reading = read(tmp_path, text)
        reported = "".join(note.partition(REMOVED)[2] for note in reading.notes)
        for row, cells in zip(reading.rows, typed, strict=True):
            lost = Counter("".join(cells.split())) - Counter(stored_text(row.record))
            # Within a line, a comma before a label parts two options.
            if layout == "lines" and len(row.record.native.options) != len(labels):
                lost -= Counter(",;" * len(row.record.native.options))
            assert not lost - Counter(reported), (cells, row.record.native.options, reported)


@pytest.mark.parametrize(
    "options",
    [
        ["(1), (2), (3)", "(2), (1), (3)", "(3), (1), (2)"],
        ["(1)(2)(3)", "(2)(3)(1)", "(3)(1)(2)"],
        ["①②", "②③", "③④", "④①"],
        ["(a) and (b)", "(b) and (c)", "(c) and (a)"],
        ["(i) → (ii)", "(ii) → (i)"],
        ["A - B - C", "B - C - A", "C - A - B"],
        ["甲、乙、丙", "乙、丙、甲", "丙、甲、乙"],
        ["(1), (3)", "(2) alone", "(3) alone"],
        ["(1) only", "(2) only", "(3) only"],
        ["(b), (a)", "(a), (b)"],
    ],
)
@pytest.mark.parametrize("label", ["", "{})"])
def test_options_made_of_labels_keep_them(tmp_path, options, label):
    question = "Which of (1) waltz, (2) tango and (3) salsa?"
    labelled = [
        f"{label.format(letter)} {text}".strip() for letter, text in zip("ABCD", options, strict=False)
    ]
    for given in (labelled, "\n".join(labelled)):
        if isinstance(given, str) and "only" in given and not label:
            continue
        reading = read(tmp_path, json.dumps({"question": question, "options": given, "answer": "A"}))
        assert (native(reading), codes(reading)) == ([(question, options, "A")], [[]])


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("A).5, B).25", [".5", ".25"]),
        ("(a).5 (b) 1", [".5", "1"]),
        ("[0, 1] | [1, 2]", ["[0, 1]", "[1, 2]"]),
        ("(1) alone, (b) too\nnone", ["(1) alone, (b) too", "none"]),
        ("A).NET B)...or not", [".NET", "...or not"]),
        ("(a).Delhi (b). Agra", ["Delhi", "Agra"]),
        ("A) A. Smith B) B. Jones", ["A. Smith", "B. Jones"]),
        ("(a) (i), (ii)\n(b) (ii), (i)", ["(i), (ii)", "(ii), (i)"]),
        ("\u200bA) x,\u2060B) y \u200cC) z", ["x", "y", "z"]),
    ],
)
def test_only_the_label_is_removed(tmp_path, cell, options):
    reading = read(tmp_path, quoted(["question", "options", "answer"], ["Which?", cell, "B"]))
    assert native(reading) == [("Which?", options, "B")]


def test_report_names_the_labels_that_were_removed(tmp_path):
    reading = read(tmp_path, quoted(TABLE[0], ["Which?", "(a) w", "(b) x", "(c) y", "(d) z", "A"]))
    assert reading.notes == [f"items.csv: {REMOVED}(a) (b) (c) (d)"]
