"""The layouts of published benchmarks and quiz tools, with model-written items in them."""

import base64
import json
import random

import pytest

from annotation.files import Refusal
from tests.files.making import ITEMS, codes, csv_text, native, png, read
from tests.files.test_options_and_keys import answers, quoted

PASSAGE = "The troupe walks to the coast after the harvest."


def lines_of(shape):
    """`shape` makes an object from a question, its options and the right one's position."""
    rows = (shape(question, options, "ABCD".index(key)) for question, options, key in ITEMS)
    return "".join(json.dumps(row) + "\n" for row in rows)


def marks(key, count=4):
    return [int(at == key) for at in range(count)]


def scores(options, key):
    return dict(zip(options, marks(key, len(options)), strict=True))


def own_labels(key):
    return "1234" if key == 1 else "ABCD"


SHAPES = {
    "arc": lambda q, o, k: {
        "question": {
            "stem": q,
            "choices": [{"text": t, "label": own_labels(k)[at]} for at, t in enumerate(o)],
        },
        "answerKey": own_labels(k)[k],
    },
    "arc-hub": lambda q, o, k: {
        "question": q,
        "choices": {"text": o, "label": [*own_labels(k)]},
        "answerKey": own_labels(k)[k],
    },
    "arc-pandas": lambda q, o, k: {
        "question": q,
        "choices": f"{{'text': array({o},\n dtype=object), 'label': array({[*own_labels(k)]})}}",
        "answerKey": own_labels(k)[k],
    },
    "arc-csv": lambda q, o, k: {
        "questionID": f"X{k}",
        "totalPossiblePoint": 1,
        "AnswerKey": own_labels(k)[k],
        "schoolGrade": 5,
        "question": q + "".join(f" ({own_labels(k)[at]}) {text}" for at, text in enumerate(o)),
        "subject": "",
        "category": "Test",
    },
    "medmcqa": lambda q, o, k: {
        "question": q,
        "exp": None,
        "cop": k + 1,
        **{f"op{letter}": text for letter, text in zip("abcd", o, strict=True)},
        "subject_name": "Dance",
        "choice_type": "multi",
    },
    "truthfulqa": lambda q, o, k: {
        "question": q,
        "mc0_targets": {o[k]: 1, "Nowhere": 0},
        "mc1_targets": scores(o, k),
        "mc2_targets": scores(o, k) | {"At home": 1},
    },
    "truthfulqa-hub": lambda q, o, k: {
        "question": q,
        "mc2_targets": {"choices": [*o, "At home"], "labels": [*marks(k), 1]},
        "mc1_targets": {"choices": o, "labels": marks(k)},
    },
    "big-bench": lambda q, o, k: {"input": q, "target_scores": scores(o, k), "comment": "A note here."},
    "big-bench-hub": lambda q, o, k: {
        "idx": k,
        "inputs": q,
        "targets": [o[k]],
        "multiple_choice_targets": o,
        "multiple_choice_scores": marks(k),
    },
    "marks-under-an-unknown-name": lambda q, o, k: {"question": q, "gt": marks(k), "cands": o},
    "true-and-false": lambda q, o, k: {"question": q, "options": {t: t == o[k] for t in o}},
    "scores-in-a-cell": lambda q, o, k: {"question": q, "options": str(scores(o, k))},
    "one-text-in-a-list": lambda q, o, k: {"question": q, "options": o, "answer": str([o[k]])},
    "one-number-in-a-list": lambda q, o, k: {"question": q, "options": o, "correct_answers": [k]},
    "list-beside-columns": lambda q, o, k: {
        "question": q,
        **dict(zip("ABCD", o, strict=True)),
        "choices": o[::-1],
        "answer": "ABCD"[k],
    },
    "scores-under-an-unknown-name": lambda q, o, k: {"question": q, "grades": scores(o, k)},
    "marks-by-label": lambda q, o, k: {
        "question": q,
        "answers": dict(zip("abcd", o, strict=True)),
        "correct": {letter: at == k for at, letter in enumerate("abcd")},
    },
    "text-and-an-unknown-question": lambda q, o, k: {"text": PASSAGE, "kysymys": q, "options": o, "label": k},
    "item-code": lambda q, o, k: {"item": f"geography-{k}", "wording": q, "options": o, "answer": k},
}


@pytest.mark.parametrize("name", SHAPES)
def test_layout_is_read(tmp_path, name):
    reading = read(tmp_path, lines_of(SHAPES[name]))
    assert (native(reading), codes(reading)) == (ITEMS, [[], [], []])


def test_scored_options_may_look_like_labels_or_numbers(tmp_path):
    examples = [{"input": "Two and one", "target_scores": {"3": 1.0, "1": 0.0, "2": 0.5}}]
    reading = read(tmp_path, json.dumps({"task_prefix": "Add.", "examples": examples}))
    assert native(reading) == [("Two and one", ["3", "1", "2"], "A")]
    assert reading.rows[0].record.source.passage == "Add."


def test_numbers_under_letters_are_options_and_no_scores(tmp_path):
    row = {"question": "How many?", "options": {"A": 1, "B": 0}, "answer": "B"}
    assert native(read(tmp_path, json.dumps(row))) == [("How many?", ["1", "0"], "B")]


def test_best_answer_beside_a_list_of_wrong_ones(tmp_path):
    header = ["Question", "Best Answer", "Best Incorrect Answer", "Correct Answers", "Incorrect Answers"]
    (row,) = read(tmp_path, quoted(header, ["Where?", "Bali", "Peru", "Bali; Asia", "Peru; Mali, Chad"])).rows
    assert (row.record.native.options, row.record.answer) == (["Bali", "Peru", "Mali, Chad"], "A")
    assert row.record.extra == {"Best Incorrect Answer": "Peru", "Correct Answers": "Bali; Asia"}


@pytest.mark.parametrize(
    "given",
    [
        {"options": [*"wxyz"], "answer": ["a", "c"]},
        {"options": [*"wxyz"], "answer": "A, C"},
        {"options": [*"wxyz"], "answer": ["w", "y"]},
        {"options": [*"wxyz"], "labels": [1, 0, 1, 0]},
        {"options": {"choices": [*"wxyz"], "labels": [1, 0, 1, 0]}},
    ],
)
def test_several_right_answers_are_an_error_that_says_so(tmp_path, given):
    (row,) = read(tmp_path, json.dumps({"question": "Which?", **given})).rows
    assert row.record.answer_index is None
    assert [finding.message.split(" (")[0] for finding in row.findings] == [
        "Several options are marked as right"
    ]


def test_what_else_an_option_holds_is_named(tmp_path):
    options = [{"text": "Bali", "correct": True, "feedback": "Yes."}, {"text": "Peru", "correct": False}]
    reading = read(tmp_path, json.dumps({"question": "Where?", "options": options}))
    assert reading.notes == ["items.csv: These keys of the options were not read: feedback"]


@pytest.mark.parametrize("name", ["text", "premise", "article", "flores_passage", "hint", "input", "गद्यांश"])
def test_passage_is_kept_under_its_other_names(tmp_path, name):
    reading = read(
        tmp_path, lines_of(lambda q, o, k: {name: PASSAGE, "question": q, "options": o, "label": k})
    )
    assert native(reading) == ITEMS
    assert {row.record.source.passage for row in reading.rows} == {PASSAGE}


@pytest.mark.parametrize("name", ["problem_id", "item_no", "example_id"])
def test_identifier_is_neither_question_nor_language(tmp_path, name):
    reading = read(
        tmp_path, lines_of(lambda q, o, k: {name: f"7B{k}", "problem": q, "choices": o, "label": k})
    )
    assert native(reading) == ITEMS
    assert {row.record.language for row in reading.rows} == {""}


def test_person_s_identifier_is_not_the_item_s(tmp_path):
    (row,) = read(tmp_path, "author_id,question,A,B,answer\nwriter7,Where?,Bali,Peru,A\n").rows
    assert (row.record.id, row.record.extra) == ("", {"author_id": "writer7"})


def test_identifier_of_an_open_prompt_is_no_language(tmp_path):
    (row,) = read(tmp_path, "prompt_id,prompt,norm\np1,What do I bring?,Bring fruit.\n").rows
    assert (row.record.id, row.record.native.question, row.record.language) == ("p1", "What do I bring?", "")


def test_row_numbers_and_time_limits_are_left_out_under_unknown_headers(tmp_path):
    rows = [[str(at), q, *o, "20", str("ABCD".index(k) + 1)] for at, (q, o, k) in enumerate(ITEMS, 1)]
    reading = read(tmp_path, csv_text(rows))
    assert native(reading) == ITEMS
    assert reading.rows[0].record.extra == {"A": "1", "G": "20"}


def test_tags_that_are_true_or_false_are_no_second_language(tmp_path):
    tags = {"Recall": True, "Cause": True, "Detail": False, "Gist": True}
    rows = lines_of(
        lambda q, o, k: {"question": q, "options": o, "label": k, "remark": "Baca dulu teks ini", **tags}
    )
    reading = read(tmp_path, rows)
    assert (native(reading), [bool(row.record.english) for row in reading.rows]) == (ITEMS, [False] * 3)


def test_source_beside_a_credit_is_kept(tmp_path):
    (row,) = read(tmp_path, "question,A,B,answer,source,credit\nWhere?,Bali,Peru,A,A diary,The troupe\n").rows
    assert row.record.source.credit == "The troupe; A diary"


AIKEN = """A. R. Rahman wrote for which dance, if any?
A. Kathak
B. None that is
known
ANSWER: B
Explanation: Nobody knows.

Order these:
1. waltz
2. tango
A) (1), (2)
B) (2), (1)

Where is Khon performed?
A) Thailand
B) Japan
answer:a
How long is a beat?
A).5
B).25
ANSWER: A
"""


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n"])
def test_aiken(tmp_path, end):
    reading = read(tmp_path, AIKEN.replace("\n", end), "quiz.txt")
    assert [row.record.native.options for row in reading.rows] == [
        ["Kathak", "None that is\nknown"],
        ["(1), (2)", "(2), (1)"],
        ["Thailand", "Japan"],
        [".5", ".25"],
    ]
    assert answers(reading) == "B-AA"
    assert reading.rows[0].record.native.question.startswith("A. R. Rahman")
    assert reading.rows[0].record.native.explanation == "Nobody knows."
    assert reading.rows[1].record.native.question.split() == ["Order", "these:", "1.", "waltz", "2.", "tango"]


def test_title_and_feedback_stay_out_of_aiken_s_questions(tmp_path):
    item = 'Is a 5" drum small?\nA. Yes\nB. No\nANSWER: A\nFEEDBACK: It fits a hand.\n\n'
    reading = read(tmp_path, f"Our quiz\n\n{item}{item}", "quiz.txt")
    assert native(reading) == [('Is a 5" drum small?', ["Yes", "No"], "A")] * 2
    assert reading.rows[1].record.extra == {"FEEDBACK": "It fits a hand."}
    assert reading.notes[0] == "quiz.txt, row 1: Not an item: “Our quiz”"


def test_several_questions_in_one_row_are_refused(tmp_path):
    row = {
        "article": PASSAGE,
        "questions": ["Who?", "When?"],
        "options": [[*"ab"], [*"cd"]],
        "answers": [*"AB"],
    }
    with pytest.raises(Refusal, match="holds lists of questions"):
        read(tmp_path, json.dumps([row]))


def test_pictures_after_the_first_are_noted(tmp_path):
    rows = lines_of(lambda q, o, k: {"question": q, "options": o, "label": k, "images": ["a.png", "b.png"]})
    assert read(tmp_path, rows).notes == [
        "items.csv: Where a row names several pictures, only the first is used."
    ]


def test_cell_that_holds_aiken_does_not_make_its_table_so(tmp_path):
    note = "See:\nA) one\nB) two\nAnswer: B\nand so on"
    rows = [[question, *options, key, note] for question, options, key in ITEMS]
    assert native(read(tmp_path, quoted(["question", *"ABCD", "answer", "note"], *rows))) == ITEMS
    assert native(read(tmp_path, quoted(*rows))) == ITEMS


def vlmevalkit(*images):
    header = ["index", "question", "hint", *"ABCD", "answer", "category", "image"]
    options = [["Khon", "Noh", "Haka", "Samba"], ["Yes", "No", "", ""], ["Red", "Blue", "Gold", ""]]
    rows = [
        [str(at), "What is shown?", "", *options[at % 3], "B", "art", cell] for at, cell in enumerate(images)
    ]
    return csv_text([header, *rows], "\t")


def test_pictures_in_cells_may_be_large_listed_or_shared(tmp_path):
    large, small = png("red") + random.Random(1).randbytes(200_000), png("blue")
    first, second = (base64.b64encode(data).decode() for data in (large, small))
    reading = read(tmp_path, vlmevalkit(first, f"data:image/png;base64,{second}", "0", str([second, first])))
    assert [reading.picture(row) for row in reading.rows] == [large, small, large, small]
    assert [len(row.record.native.options) for row in reading.rows] == [4, 2, 3, 4]
    assert codes(reading) == [[]] * 4
    assert "items.csv, row 5: Only the first of this row's pictures is used." in reading.notes


def test_picture_that_was_cut_short_is_refused_by_its_row(tmp_path):
    with pytest.raises(Refusal, match="row 2: This picture's base64 is cut short"):
        read(tmp_path, vlmevalkit(base64.b64encode(png("red")).decode()[:81]))
