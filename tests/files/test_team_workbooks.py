"""Untidy workbooks such as teams keep, each in another language and another layout."""

import datetime

import pytest

from annotation.files import ReadOptions, Refusal, read_file
from tests.files.making import (
    ESKISTA,
    HEADER,
    ITEMS,
    KHON,
    LEGONG,
    TABLE,
    codes,
    csv_text,
    english,
    native,
    read,
    workbook,
)

DRUM = ("Which drum leads the dance?", ["Big drum", "Small drum", "Frame drum", "Clay drum"], "B")
HOLD = ("What do the dancers hold?", ["Fans, open", "Sticks", "Swords", "Scarves"], "D")


def labelled(labels, options, between=", ", form="{}) {}"):
    return between.join(form.format(label, option) for label, option in zip(labels, options, strict=False))


def translated(text):
    return ('=IFERROR(__xludf.DUMMYFUNCTION("GOOGLETRANSLATE(B2)"),"")', text)


def test_arabic_block_first_with_a_title_and_translated_formulas(tmp_path):
    drum = ("أي طبل يقود الرقصة؟", ["طبل كبير", "طبل صغير", "دف", "دربكة"], "B")
    hold = ("ماذا يحمل الراقصون؟", ["مراوح، مفتوحة", "عصي", "سيوف", "أوشحة"], "D")
    rows = [
        ["أسئلة التحطيب"],
        [],
        ["رقم السؤال", "سؤال", "خيارات", "إجابة", None, "Q. No", "Question", "Options", "Answer"],
    ]
    for number, own, other, key in ((1, drum, DRUM, "ب) طبل صغير"), (2, hold, HOLD, "د) أوشحة")):
        cells = [own[0], labelled("أبجد", own[1], "، "), key]
        rows.append(
            [number, *map(translated, cells), None, number, other[0], labelled("ABCD", other[1]), other[2]]
        )
    reading = read_file(workbook(tmp_path / "Egypt RBQ final.xlsx", {"Tahtib": rows}))
    assert (native(reading), english(reading)) == ([drum, hold], [DRUM, HOLD])
    assert codes(reading) == [[], []]
    assert reading.rows[0].record.native.origin == "machine_translation"
    assert reading.rows[0].defaults == {"country": "EG", "question_type": "rule", "dance": "Tahtib"}
    assert reading.notes == [
        "Egypt RBQ final.xlsx, Tahtib, row 1: Not an item: “أسئلة التحطيب”",
        "Egypt RBQ final.xlsx, Tahtib: These labels were removed from the options: أ) ب) ج) د) A) B) C) D)",
    ]


def test_japanese_with_a_band_of_languages_an_instruction_sheet_and_kana_keys(tmp_path):
    drum = ("踊りを導く太鼓はどれですか？", ["大太鼓", "小太鼓", "枠太鼓", "土太鼓"], "B")
    hold = ("踊り手は何を持ちますか？", ["扇", "棒", "刀", "手ぬぐい"], "D")
    rows = [
        [None, "日本語", None, None, None, None, None, "English"],
        [
            "番号",
            "問題",
            "選択肢ア",
            "選択肢イ",
            "選択肢ウ",
            "選択肢エ",
            "正解",
            "Question",
            "A",
            "B",
            "C",
            "D",
        ],
        [1, drum[0], *drum[1], "イ", DRUM[0], *DRUM[1]],
        ["後半"],
        [2, hold[0], *hold[1], "エ", HOLD[0], *HOLD[1]],
        [3],
    ]
    sheets = {"記入方法": [["一行に一問を書いてください。"], ["正解はア〜エで書きます。"]], "阿波踊り": rows}
    reading = read_file(workbook(tmp_path / "日本_SBQ.xlsx", sheets))
    assert (native(reading), english(reading)) == ([drum, hold], [DRUM, HOLD])
    assert reading.rows[0].record.language == "ja"
    assert reading.rows[0].defaults == {"country": "JP", "question_type": "scenario", "dance": "阿波踊り"}
    assert [note.split(": ")[0].removeprefix("日本_SBQ.xlsx, ") for note in reading.notes] == [
        "記入方法",
        "阿波踊り, row 4",
        "阿波踊り, row 6",
    ]


def test_german_with_alternating_languages_and_a_merged_dance(tmp_path):
    drum = ("Welche Trommel führt den Tanz an?", ["Große", "Kleine", "Rahmentrommel", "Tontrommel"], "B")
    hold = ("Was halten die Tänzer?", ["Fächer", "Stöcke", "Schwerter", "Tücher"], "D")
    pairs = [name for letter in "ABCD" for name in (f"Antwort {letter}", f"Answer {letter}")]
    rows = [["Tanz", "Frage", "Question", *pairs, "Lösung"]]
    for own, other in ((drum, DRUM), (hold, HOLD)):
        options = [text for pair in zip(own[1], other[1], strict=True) for text in pair]
        rows.append([None, own[0], other[0], *options, f"Antwort {own[2]}"])
    path = workbook(
        tmp_path / "Deutschland.xlsx",
        {"Tabelle1": rows},
        lambda book: book.worksheets()[0].merge_range("A2:A3", "Reigen"),
    )
    reading = read_file(path)
    assert (native(reading), english(reading)) == ([drum, hold], [DRUM, HOLD])
    assert [row.record.tags for row in reading.rows] == [{"dance": "Reigen"}] * 2
    assert reading.rows[0].defaults == {"country": "DE"}


def test_thai_with_a_two_row_header_and_thai_digits(tmp_path):
    options = ["กลองใหญ่", "กลองเล็ก", "รำมะนา", "โทน"]
    rows = [
        ["ข้อ", "คำถาม", "ตัวเลือก", None, None, None, "เฉลย"],
        [None, None, "๑", "๒", "๓", "๔", None],
        ["๑", "กลองชนิดใดใช้นำการรำ", *options, "๒"],
    ]
    reading = read_file(workbook(tmp_path / "ram.xlsx", {"รำวง": rows}))
    assert native(reading) == [("กลองชนิดใดใช้นำการรำ", options, "B")]
    assert reading.notes == []


def test_chinese_options_run_together_in_one_cell(tmp_path):
    rows = [
        ["序号", "题目", "选项", "正确答案", "解析"],
        [1, "秧歌流行于哪里？", "A.北方B.海南C.西藏D.台湾", "Ａ", "秧歌流行于北方。"],
        [2, "舞者手持什么？", "甲、刀\n乙、扇子\n丙、灯\n丁、伞", "答案：乙", None],
        [3, "有几名舞者？", "①2.5 ②3 ③4 ④5", "③", None],
    ]
    reading = read_file(workbook(tmp_path / "yangge.xlsx", {"秧歌": rows}))
    assert [item[1:] for item in native(reading)] == [
        (["北方", "海南", "西藏", "台湾"], "A"),
        (["刀", "扇子", "灯", "伞"], "B"),
        (["2.5", "3", "4", "5"], "C"),
    ]
    assert reading.rows[0].record.native.explanation == "秧歌流行于北方。"


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        (["ጥያቄ", "አማራጮች", "መልስ"], "ሀለሐመ"),
        (["ප්‍රශ්නය", "විකල්ප", "පිළිතුර"], ["ඒ", "බී", "සී", "ඩී"]),
        (["Pātai", "Kōwhiringa", "Whakautu"], "abcd"),
        (["Pertanyaan", "Pilihan", "Kunci Jawaban"], "ABCD"),
        (["प्रश्न", "विकल्प", "उत्तर"], ["ए", "बी", "ग", "डी"]),
        (["Enunciado", "Alternativas", "Gabarito"], ["I", "II", "III", "IV"]),
        (["Énoncé", "Choix", "Bonne réponse"], "1234"),
        (["கேள்வி", "விருப்பங்கள்", "பதில்"], "ABCD"),
    ],
)
def test_second_block_under_native_headers_and_labels(tmp_path, header, labels):
    options = ["ከበሮ", "ክራር", "ዋሽንት", "መሰንቆ"]
    rows = [["Question", "Options", "Answer", None, None, *header]]
    for item, key in ((DRUM, 1), (HOLD, 2)):
        own = ["የትኛው መሣሪያ ነው?", labelled(labels, options), f"{labels[key]}) {options[key]}"]
        rows.append([item[0], labelled("ABCD", item[1]), item[2], None, None, *own])
    reading = read_file(workbook(tmp_path / "team.xlsx", {"Eskista": rows}))
    assert english(reading) == [DRUM, HOLD]
    assert [row.record.native.options for row in reading.rows] == [options] * 2
    assert codes(reading) == [[], ["answer-mismatch"]]


def test_two_languages_with_no_header_and_keys_as_text(tmp_path):
    drum = ("Quel tambour mène la danse ?", ["Le gros", "Le petit", "Le plat", "Celui en terre"], "B")
    hold = ("Que tiennent les danseurs ?", ["Éventails", "Bâtons", "Épées", "Foulards"], "D")
    rows = [
        [1, drum[0], *drum[1], "le petit", None, DRUM[0], *DRUM[1], "Small drum"],
        [2, hold[0], *hold[1], "Foulards.", None, HOLD[0], *HOLD[1], "Scarves"],
    ]
    reading = read_file(workbook(tmp_path / "France.xlsx", {"Feuil1": rows}))
    assert (native(reading), english(reading)) == ([drum, hold], [DRUM, HOLD])


def test_languages_in_a_row_under_each_field(tmp_path):
    rows = [
        ["Question", None, "Options", None, "Answer"],
        ["Indonesian", "English", "Indonesian", "English", None],
        ["Gendang mana yang memimpin?", DRUM[0], "Besar | Kecil | Rebana | Tanah", " | ".join(DRUM[1]), "b"],
    ]
    reading = read_file(workbook(tmp_path / "saman.xlsx", {"Saman": rows}))
    assert english(reading) == [DRUM]
    assert native(reading) == [("Gendang mana yang memimpin?", ["Besar", "Kecil", "Rebana", "Tanah"], "B")]
    assert reading.rows[0].record.language == "id"


def test_options_header_merged_over_its_columns(tmp_path):
    rows = [["Question", "Options", None, None, None, "Answer"], KHON, ESKISTA, LEGONG]
    assert native(read_file(workbook(tmp_path / "a.xlsx", {"Sheet1": rows}))) == ITEMS


def test_repeated_header_is_noted_and_a_different_one_refused(tmp_path):
    reading = read_file(workbook(tmp_path / "a.xlsx", {"S": [HEADER, KHON, HEADER, ESKISTA, LEGONG]}))
    assert native(reading) == ITEMS
    assert reading.notes == ["a.xlsx, S, row 3: The header is repeated here."]
    with pytest.raises(Refusal, match="row 5: Another table"):
        read_file(workbook(tmp_path / "b.xlsx", {"S": [*TABLE, HEADER[::-1], KHON[::-1]]}))


def test_of_three_languages_a_named_one_is_read_alone_with_english(tmp_path):
    header = [
        f"{field} ({name})" for name in ("French", "English", "German") for field in ("Question", "Options")
    ]
    row = ["Où ?", "A) Ici B) Là", "Where?", "A) Here B) There", "Wo?", "A) Hier B) Dort", "B"]
    path = workbook(tmp_path / "a.xlsx", {"S": [[*header, "Answer"], row]})
    reading = read_file(path, ReadOptions(language="de"))
    assert not reading.rows[0].translations
    assert (native(reading), english(reading)) == (
        [("Wo?", ["Hier", "Dort"], "B")],
        [("Where?", ["Here", "There"], "B")],
    )


def test_typed_cells_read_as_they_show(tmp_path):
    def finish(book):
        for column, (value, shown) in enumerate([(0.1, "0%"), (7, "000"), (0.125, "0.0%"), (3, "0.00")], 1):
            book.worksheets()[0].write(2, column, value, book.add_format({"num_format": shown}))

    rows = [HEADER, ["When?", 1829, 0, 0.1 + 0.2, True, 1829], ["How much?", *[None] * 4, "B"]]
    assert native(read_file(workbook(tmp_path / "a.xlsx", {"S": rows}, finish))) == [
        ("When?", ["1829", "0", "0.3", "TRUE"], "A"),
        ("How much?", ["10%", "007", "12.5%", "3.00"], "B"),
    ]


def test_dates_failed_formulas_and_unsaved_results_are_findings(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (HEADER, ["How long?", "1-2", datetime.date(2024, 8, 10), "#REF!", "=1+1", "A"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (row,) = read_file(tmp_path / "a.xlsx").rows
    assert row.record.native.options == ["1-2", "2024-08-10", "#REF!", ""]
    assert [(finding.code, finding.field) for finding in row.findings] == [
        ("spreadsheet-damage", f"options.{position}") for position in (1, 2, 3)
    ]


def test_columns_in_right_to_left_order(tmp_path):
    rows = [[*HEADER, "السؤال", *"أبجد"], [*KHON, "أين يؤدى الخون؟", "تايلاند", "اليابان", "مصر", "البرازيل"]]
    reading = read_file(workbook(tmp_path / "a.xlsx", {"S": [row[::-1] for row in rows]}))
    assert english(reading) == ITEMS[:1]
    assert native(reading) == [("أين يؤدى الخون؟", ["تايلاند", "اليابان", "مصر", "البرازيل"], "A")]


def test_sheets_that_are_empty_or_not_yet_translated(tmp_path):
    french = ["Où danse-t-on le khon ?", "Thaïlande", "Japon", "Égypte", "Brésil", "A"]
    sheets = {"Empty": [HEADER * 2], "French": [HEADER * 2, french], "English": [HEADER * 2, KHON]}
    reading = read_file(workbook(tmp_path / "a.xlsx", sheets))
    assert [(row.record.native.question, row.record.english.question) for row in reading.rows] == [
        (french[0], ""),
        ("", KHON[0]),
    ]


@pytest.mark.parametrize(
    ("key", "found"),
    [
        ("d) Foulards", []),
        ("Les foulards", []),
        ("d) Écharpes", []),
        ("d) Bâtons", ["answer-mismatch"]),
        ("d) Celui en terre", ["answer-mismatch"]),
        ("Celui en terre", ["answer-mismatch"]),
        ("e", ["answer-mismatch"]),
    ],
)
def test_second_language_s_key_checks_the_first(tmp_path, key, found):
    drums, things = (
        ["Le gros", "Le petit", "Le plat", "Celui en terre"],
        ["Éventails", "Bâtons", "Épées", "Foulards"],
    )
    rows = [
        [*HEADER, "Énoncé", *"ABCD", "Réponse"],
        [DRUM[0], *DRUM[1], "B", "Quel tambour mène la danse ?", *drums, "b) Le petit"],
        [HOLD[0], *HOLD[1], "D", "Que tiennent les danseurs ?", *things, key],
    ]
    reading = read(tmp_path, csv_text(rows, ";"))
    assert (english(reading), codes(reading)) == ([DRUM, HOLD], [[], found])
