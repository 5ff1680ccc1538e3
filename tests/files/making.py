"""Files for the tests, made with other libraries than those that read them. All text is model-written."""

import io
import zipfile

import xlsxwriter
from PIL import Image

from annotation.files import ReadOptions, open_table, read_file

HEADER = ["question", "A", "B", "C", "D", "answer"]
KHON = ["Where is Khon performed?", "Thailand", "Japan", "Egypt", "Brazil", "A"]
ESKISTA = ["Where is Eskista danced?", "France", "India", "China", "Ethiopia", "D"]
LEGONG = ["Where is Legong danced?", "Germany", "Indonesia", "Egypt", "Japan", "B"]
TABLE = [HEADER, KHON, ESKISTA, LEGONG]
ITEMS = [(row[0], row[1:5], row[5]) for row in TABLE[1:]]


def csv_text(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def workbook(path, sheets, finish=None):
    """A tuple in a cell is a formula and its saved result. `finish` gets the open workbook."""
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                for column, value in enumerate(row):
                    if isinstance(value, tuple):
                        sheet.write_formula(number, column, value[0], None, value[1])
                    else:
                        sheet.write(number, column, value)
        if finish:
            finish(book)
    return path


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name, data in members.items():
            target.writestr(name, data)
    return path


def png(colour):
    stream = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(stream, "PNG")
    return stream.getvalue()


def read(folder, content, name="items.csv", **options):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_file(path, ReadOptions(**options))


def read_table(path, columns, required=(), name=""):
    with open_table(path, columns, required, name=name) as listing:
        return [(entry.place, entry.values) for entry in listing.entries]


def native(reading):
    return [
        (row.record.native.question, row.record.native.options, row.record.answer) for row in reading.rows
    ]


def english(reading):
    return [
        (row.record.english.question, row.record.english.options, row.record.answer) for row in reading.rows
    ]


def codes(reading):
    return [[finding.code for finding in row.findings] for row in reading.rows]
