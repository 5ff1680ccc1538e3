import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from annotation.files import read_file

HEADER = ["Question", "A", "B", "Answer"]
ROUNDED, UNFORMATTED, TIME = "rounded-cell", "unformatted-cell", "date-cell"
# The stored number, its format, what is read, and the finding.
CASES = [
    (1.5, '"$"#,##0.00', "$1.50", None),
    (-1.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "($1.50)", None),
    (1.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$1.50", None),
    (1234.5, "#,##0.00\\ [$€-40C]", "1,234.50 €", None),
    (12345678, "[>=10000000]##\\,##\\,##\\,##0;##,##0", "1,23,45,678", None),
    (1 / 3, "# ?/?", "1/3", None),
    (1.5, "# ??/??", "1 1/2", None),
    (0.25, "0%", "25%", None),
    (0.07, "0.0%", "7.0%", None),
    (1234567, "#,##0", "1,234,567", None),
    (7, "000", "007", None),
    (0, "0.00", "0.00", None),
    (0.1 + 0.2, "[$-409]0.00", "0.30", None),
    (6.02e23, "0.00E+00", "6.02E+23", None),
    (5, '0" days"', "5 days", None),
    (1829, "General", "1829", None),
    (1829, "@", "1829", None),
    (0.4375, "h:mm", "10:30", TIME),
    (0.9375, "[$-409]h:mm AM/PM", "10:30 PM", TIME),
    (1.5, "[h]:mm:ss", "36:00:00", TIME),
    (45514, "d-mmm", "2024-08-10", TIME),
    (3.14159, "0.00", "3.14", ROUNDED),
    (0.3, "?/4", "1/4", ROUNDED),
    (5, ";;;", "5", UNFORMATTED),
    (12, "[$-2000000]0", "12", UNFORMATTED),
    (1e300, "0.00", "1e+300", UNFORMATTED),
]


def write_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        fill(book.add_worksheet(), lambda code: book.add_format({"num_format": code}))


def write_xls(path):
    book = xlwt.Workbook()
    fill(book.add_sheet("Sheet1"), lambda code: xlwt.easyxf(num_format_str=code))
    book.save(str(path))


def fill(sheet, style):
    for column, name in enumerate(HEADER):
        sheet.write(0, column, name)
    for row, (value, code, *_read) in enumerate(CASES, 1):
        sheet.write(row, 0, f"How much is in box {row}?")
        sheet.write(row, 1, value, style(code))
        sheet.write(row, 2, "Nothing")
        sheet.write(row, 3, "A")


def first_options(path):
    return [
        (row.record.native.options[0], next((finding.message_id for finding in row.findings), None))
        for row in read_file(path).rows
    ]


@pytest.mark.parametrize("write", [write_xlsx, write_xls])
def test_a_number_is_read_as_it_shows_or_has_a_finding(tmp_path, write):
    write(tmp_path / "book")
    assert first_options(tmp_path / "book") == [case[2:] for case in CASES]


def test_a_key_with_fixed_decimals_is_still_a_key(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        for key in (1, 2):
            sheet.write_row(key, 0, [f"Where is dance {key} from?", "Assam", "Kerala"])
            sheet.write(key, 3, key, book.add_format({"num_format": "0.00"}))
    assert [row.record.answer for row in read_file(tmp_path / "a.xlsx").rows] == ["A", "B"]


def test_an_ods_number_is_read_as_its_saved_text(tmp_path):
    cases = [
        ({"valuetype": "currency", "value": 1.5}, "1,50 €", None),
        ({"valuetype": "float", "value": 4 / 3}, "1 1/3", None),
        ({"valuetype": "float", "value": 12}, "१२", None),
        ({"valuetype": "percentage", "value": 0.25}, "25%", None),
        ({"valuetype": "time", "timevalue": "PT10H30M00S"}, "10:30", TIME),
        ({"valuetype": "float", "value": 3.14159}, "3.14", ROUNDED),
        ({"valuetype": "float", "value": 7}, "007", None),
    ]
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1")
    rows = [[f"How much is in box {n}?", case[:2], "Nothing", "A"] for n, case in enumerate(cases)]
    for cells in (HEADER, *rows):
        sheet.addElement(row := table.TableRow())
        for value in cells:
            stored, shown = ({"valuetype": "string"}, value) if isinstance(value, str) else value
            row.addElement(cell := table.TableCell(**stored))
            cell.addElement(text.P(text=shown))
    row.setAttribute("numberrowsrepeated", 2)
    document.spreadsheet.addElement(sheet)
    document.save(str(tmp_path / "a.ods"))
    assert first_options(tmp_path / "a.ods") == [case[1:] for case in (*cases, cases[-1])]
