import csv
import errno
import gc
import io
import time

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT
from annotation.core.records import ORIGINS, Record, SourceInfo, Wording, nfc
from annotation.files import (
    FORMATS,
    Refusal,
    limits,
    read_file,
    write_records,
    write_table,
    write_template,
)
from annotation.files.formats.xlsx_writer import CREATED
from tests.files.making import english, native, read_table

AWKWARD = [
    *" \t\r\n\x01\x1f\x7f\x85\u2028\ufeff\ufffe\u200d\u0303'\"=+-@,;|\\[]{}<>&",
    *(
        "\r\n",
        "_x000D_",
        "_x005F_",
        "_",
        "A) ",
        "(B)",
        "007",
        "1e3",
        "-4",
        "None",
        "#REF!",
        "sep=;",
        "question",
        "ශ්‍රී",
        "𠮷",
    ),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8", exclude_characters="\0"), max_size=5)
texts = texts.map("".join).map(nfc)
words = texts.filter(bool)
wordings = st.builds(Wording, texts, st.lists(texts, max_size=6), texts, st.sampled_from(["", *ORIGINS]))


@st.composite
def records(draw):
    record = Record(
        id=draw(texts),
        country=draw(st.sampled_from(["", "IN", "NA"])),
        continent=draw(texts),
        language=draw(st.sampled_from(["", "hi", "pt-BR", "zh-Hant", "en"])),
        native=draw(wordings),
        english=draw(wordings),
        tags=draw(st.dictionaries(st.sampled_from(MULTIPLE_CHOICE.axes) | words, words, max_size=3)),
        image=draw(texts),
        source=draw(st.none() | st.builds(SourceInfo, words, texts, texts, texts, texts, texts)),
    )
    count = max((len(side.wording.options) for side in record.sides()), default=0)
    record.answer_index = draw(st.none() | st.integers(0, count - 1)) if count else None
    return record


LABELLED = Record(native=Wording("Which?", ["A) x", "B) y", "C) z", ""]), answer_index=3)
LETTERS_AS_OPTIONS = Record(language="en", english=Wording("Which?", [*"DCBA"]), answer_index=0)
KEY_BEFORE_OPTIONS = Record(native=Wording("", [""] * 4), answer_index=2)
LONGEST = Record(
    native=Wording("?" * limits.MAX_QUESTION_LENGTH, ["=" * limits.MAX_OPTION_LENGTH] * 5),
    source=SourceInfo(passage="\r\r\r𞤀" * (limits.MAX_PASSAGE_LENGTH // 5)),
)


def assert_round_trips(folder, items, kind):
    """Drawing the records costs more than writing them, so each draw serves every format."""
    for format in FORMATS:
        assert write_records(iter(items), path := folder / f"items.{format}", format, 4, kind) == len(items)
        assert [row.record.as_dict() for row in read_file(path).rows] == [item.as_dict() for item in items]


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(items=st.lists(records(), min_size=1, max_size=6))
@example(items=[LABELLED, LETTERS_AS_OPTIONS, KEY_BEFORE_OPTIONS, LONGEST, Record()])
@example(items=[Record(native=Wording("a;b;c\n" * 40 + ';"'))])
@example(
    items=[
        Record(id=text, native=Wording(text, [text, text + "x", "x" + text, text * 2])) for text in AWKWARD
    ]
)
def test_export_then_read_gives_the_same_records(tmp_path_factory, items):
    assert_round_trips(tmp_path_factory.mktemp("export"), items, MULTIPLE_CHOICE)


def test_text_too_long_for_a_cell_stops_an_export_and_is_cut_with_a_note_in_any_other_table(tmp_path):
    passage, path = "𞤀" * limits.MAX_PASSAGE_LENGTH, tmp_path / "long.xlsx"
    with pytest.raises(Refusal, match="Row 3 is more than XLSX can hold"):
        write_records([LABELLED, Record(source=SourceInfo(passage=passage))], path, "xlsx", 4)
    with path.open("wb") as stream:
        write_table(["passage", "next"], [[passage, "whole"]], stream, "xlsx")
    cut, following = list(openpyxl.load_workbook(path).active.values)[1]
    assert cut == f"{passage[:16_000]} [Cut here, because an XLSX cell holds no more.]"
    assert following == "whole"


prose = st.builds(Wording, texts, origin=st.sampled_from(["", *ORIGINS]), norm=texts, good_reply=texts)
prompts = st.builds(
    Record,
    id=texts,
    language=st.sampled_from(["", "ta", "en"]),
    native=prose,
    english=prose,
    tags=st.dictionaries(st.just("category") | words, words, max_size=2),
    image=texts,
    kind=st.just(OPEN_PROMPT),
)


@settings(derandomize=True, deadline=None, max_examples=10, database=None)
@given(items=st.lists(prompts, min_size=1, max_size=4))
@example(
    items=[Record(native=Wording(text, norm=text, good_reply=text), kind=OPEN_PROMPT) for text in AWKWARD]
)
def test_export_then_read_gives_the_same_prompts(tmp_path_factory, items):
    assert_round_trips(tmp_path_factory.mktemp("export"), items, OPEN_PROMPT)


@pytest.mark.parametrize("format", FORMATS)
def test_same_records_give_the_same_bytes_at_another_time(tmp_path, monkeypatch, format):
    write_records([LABELLED], tmp_path / "first", format, 4)
    monkeypatch.setattr(time, "time", lambda: 2_000_000_000)
    write_records([LABELLED], tmp_path / "second", format, 4)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


ROW = ["=1+1", "+x", "-4", "@home", "'=x", "007", 12, -1.5, None]
COLUMNS = [f"c{number}" for number in range(len(ROW))]


def test_csv_cells_cannot_be_formulas():
    write_table(COLUMNS, [ROW], stream := io.BytesIO(), "csv")
    rows = list(csv.reader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))
    assert rows == [COLUMNS, ["'=1+1", "'+x", "-4", "'@home", "''=x", "007", "12", "-1.5", ""]]


def test_xlsx_text_is_typed_as_text_and_numbers_as_numbers():
    write_table(COLUMNS, [ROW], stream := io.BytesIO(), "xlsx")
    book = openpyxl.load_workbook(stream)
    assert [(cell.value, cell.data_type) for cell in book.active[2]] == [
        (value, "s" if isinstance(value, str) else "n") for value in ROW
    ]
    assert book.properties.created == book.properties.modified == CREATED


def test_a_full_disk_under_a_workbook_is_reported_as_one():
    class FullOnce(io.BytesIO):
        def write(self, data):
            self.write = super().write
            raise OSError(errno.ENOSPC, "No space left on device")

    with FullOnce() as stream:
        with pytest.raises(OSError, match="No space left"):
            write_table(COLUMNS, [ROW], stream, "xlsx")
        # XlsxWriter leaves its ZIP open, which complains if it is collected after the stream is closed.
        gc.collect()


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_written_table_reads_back(tmp_path, format):
    with (tmp_path / "table").open("wb") as stream:
        write_table(COLUMNS, [ROW], stream, format)
    ((_place, values),) = read_table(tmp_path / "table", dict.fromkeys(COLUMNS, ()))
    assert list(values.values()) == [*ROW[:6], "12", "-1.5", ""]


@pytest.mark.parametrize("language", ["hi", "id", "pt-BR", "haw", "", "en"])
def test_template_reads_once_filled_in(tmp_path, language):
    write_template(stream := io.BytesIO(), 3, language)
    book = openpyxl.load_workbook(stream)
    own = [] if language == "en" else ["Mana?", "x", "y", "z"]
    book.active.append([*own, "Where?", "u", "v", "w", "C"])
    book.save(tmp_path / "filled.xlsx")
    reading = read_file(tmp_path / "filled.xlsx")
    assert english(reading) == [("Where?", [*"uvw"], "C")]
    assert native(reading) == [("Mana?", [*"xyz"], "C") if own else ("", [], "C")]
    assert {each.number_format for each in book.active.column_dimensions.values()} == {"@"}
