"""Files with more than two languages. All text is model-written."""

import json

import pytest

from annotation.files import ReadOptions, Refusal, as_json, lint_rows, read_file
from tests.files.making import codes, csv_text, read, workbook

WORDS = {
    "en": [
        ("Which drum leads the dance?", "Dhol", "Tabla", "Nagara"),
        ("Where is it danced?", "North", "South", "East"),
    ],
    "fr": [
        ("Quel tambour mène la danse ?", "Le dhol", "Le tabla", "Le nagara"),
        ("Où la danse-t-on ?", "Nord", "Sud", "Est"),
    ],
    "hi": [
        ("कौन सा वाद्य नृत्य चलाता है?", "ढोल", "तबला", "नगाड़ा"),
        ("यह कहाँ नाचा जाता है?", "उत्तर", "दक्षिण", "पूर्व"),
    ],
    "ta": [
        ("எந்த மேளம் நடனத்தை நடத்துகிறது?", "டோல்", "தபலா", "நகரா"),
        ("இது எங்கே ஆடப்படுகிறது?", "வடக்கு", "தெற்கு", "கிழக்கு"),
    ],
}
KEYS = "BC"
FIELDS = ("question", "option_a", "option_b", "option_c")
NAMES = {"en": "English", "fr": "French", "hi": "Hindi", "ta": "Tamil"}
LONG = {"en": "eng", "fr": "fra", "hi": "hin", "ta": "tam"}


def blocks(header, key_each=False):
    rows = [
        [cell for words in WORDS.values() for cell in (*words[at], *key * key_each)] + [key] * (not key_each)
        for at, key in enumerate(KEYS)
    ]
    return [*header, *rows]


def nested(at, **keys):
    return {
        code: {"question": words[at][0], "options": words[at][1:], "answer": keys.get(code, KEYS[at])}
        for code, words in WORDS.items()
    }


def as_lines(objects):
    return "\n".join(map(json.dumps, objects))


SUFFIXED = blocks([[*(f"{field}_{code}" for code in WORDS for field in FIELDS), "answer"]])
FILES = {
    "suffixed": csv_text(SUFFIXED),
    "three-letter codes": csv_text(
        blocks([[*(f"{field}_{code}" for code in LONG.values() for field in FIELDS), "answer"]])
    ),
    "only questions named": csv_text(
        blocks([[*(cell for name in NAMES.values() for cell in (f"Question ({name})", *"ABC")), "Answer"]])
    ),
    "languages above": csv_text(
        blocks(
            [[cell for name in NAMES.values() for cell in (name, *[""] * 4)], [*FIELDS, "answer"] * 4], True
        )
    ),
    "alternating": csv_text(
        [[row[at] for part in range(4) for at in range(part, 16, 4)] + row[16:] for row in SUFFIXED]
    ),
    "nested by language": as_lines(map(nested, range(2))),
    "listed by language": as_lines(
        {"translations": [{"language": code, **words} for code, words in nested(at).items()]}
        for at in range(2)
    ),
    "nested by field": as_lines(
        {name: {code: own[name] for code, own in nested(at).items()} for name in ("question", "options")}
        | {"answer": key}
        for at, key in enumerate(KEYS)
    ),
    "a list for each language": json.dumps(
        {
            code: [{"id": f"q{at}", **nested(at)[code]} for at in range(2)][:: -1 if code == "ta" else 1]
            for code in WORDS
        }
    ),
}


def wordings(row):
    sides = [side for each in (row, *row.translations) for side in each.record.sides()]
    return {side.language: tuple(side.wording.lines) for side in sides}


@pytest.mark.parametrize("layout", FILES)
def test_every_language_is_read(tmp_path, layout):
    reading = read(tmp_path, FILES[layout])
    assert list(map(wordings, reading.rows)) == [{code: WORDS[code][at] for code in WORDS} for at in range(2)]
    assert [(row.record.answer, row.record.extra) for row in reading.rows] == [(key, {}) for key in KEYS]
    assert not lint_rows(reading.rows).has_errors


def test_lint_lists_each_translation_and_says_which_language_is_at_fault(tmp_path):
    rows = [["id", *SUFFIXED[0]], ["q1", *SUFFIXED[1][:14], "", *SUFFIXED[1][15:]]]
    report = json.loads(as_json(lint_rows(read(tmp_path, csv_text(rows)).rows)))
    assert [(item["language"], item.get("original_id"), item["answer"]) for item in report["items"]] == [
        ("fr", None, "B"),
        ("hi", "q1", "B"),
        ("ta", "q1", "B"),
    ]
    assert [found["message"] for found in report["items"][2]["findings"]] == [
        "Tamil: Option B is empty. Write it."
    ]
    assert report["summary"]["key_positions"] == {"A": 0, "B": 1, "C": 0}


def test_a_key_that_differs_in_one_language_is_a_finding(tmp_path):
    assert codes(read(tmp_path, as_lines([nested(0), nested(1, ta="A")]))) == [[], ["answer-mismatch"]]


def test_a_row_may_lack_any_language(tmp_path):
    objects = [nested(0), {"en": nested(1)["en"], "ta": nested(1)["ta"]}, {"hi": nested(1)["hi"]}]
    assert [list(wordings(row)) for row in read(tmp_path, as_lines(objects)).rows[1:]] == [
        ["en", "ta"],
        ["hi"],
    ]


def test_columns_that_do_not_say_their_languages_are_refused(tmp_path):
    with pytest.raises(Refusal, match="Columns A, E, I, M all hold items"):
        read(tmp_path, csv_text(blocks([[*FIELDS * 4, "answer"]])))


def test_a_question_category_is_not_catalan(tmp_path):
    (row,) = read(tmp_path, "question,question_cat,A,B,answer\nWhich drum?,music,Dhol,Tabla,A\n").rows
    assert (row.translations, row.record.extra) == ([], {"question_cat": "music"})


def test_a_further_column_can_be_named(tmp_path):
    text = csv_text(SUFFIXED).replace("question_ta", "Ketta")
    assert wordings(read(tmp_path, text, columns={"Ketta": "question_ta"}).rows[0])["ta"] == WORDS["ta"][0]


def test_open_prompts_have_further_languages(tmp_path):
    text = "prompt_en,norm_en,prompt_fr,norm_fr,prompt_de,norm_de\nMay I?,Ask,Oui ?,Dire,Darf ich?,Fragen\n"
    (row,) = read(tmp_path, text).rows
    assert wordings(row)["de"] == ("Darf ich?", "Fragen", "")


def test_a_further_sheet_joins_by_id_and_never_by_position_alone(tmp_path):
    def sheet(code, order, ids=True):
        rows = [[f"q{at}"] * ids + [*WORDS[code][at], KEYS[at]] for at in order]
        return [["id"] * ids + [*FIELDS, "answer"], *rows]

    sheets = {"English": sheet("en", [0, 1]), "Hindi": sheet("hi", [1]), "French": sheet("fr", [1, 0])}
    reading = read_file(
        workbook(tmp_path / "a.xlsx", sheets | {"Tamil": sheet("ta", [0, 1], False)}), ReadOptions()
    )
    assert [list(wordings(row)) for row in reading.rows] == [["fr", "en", "hi"], ["fr", "en"], [""], [""]]
    assert "Tamil: Not paired with “French”" in reading.notes[-1]
