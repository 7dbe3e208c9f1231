import zipfile
from fractions import Fraction

import pytest
import xlsxwriter

from lab.errors import UserError
from lab.spreadsheets import SeveralSheets, parse_table, read_numbers, read_table, safe_cell


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items():
                sheet.write_row(number - 1, 1, row)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "name,sent\nJoão,1.5\nSøren,2\n",
        " Name ;SENT\r\nJoão;1,5\r\nSøren;2",
        "sep=;\nname;sent\nJoão;1,5\nSøren;2\n;\n",
        "Wave 1, spring\n\nname\t\tsent\nJoão\t\t1.5\n\nSøren\t\t2\n",
        '```csv\nname, sent,\n"João", "1,5",\nname, sent,\nSøren, 2,\n```',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    table = read_table(tmp_path / "t.csv")
    assert len(table.headers) == 2
    assert table.cells(table.require("name")) == ["João", "Søren"]
    assert table.numbers(table.require("sent")) == [Fraction(3, 2), 2]


def test_one_column_keeps_its_commas():
    assert parse_table("sent\n1,5\n2,5", ["sent"]).cells(0) == ["1,5", "2,5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n\n1,2,3\n4,5", "row 4: it has 3 cells"),
        ('a,b\n1,"x\n2,y', "row 2: a cell opens with a quotation mark"),
        ("a,b\n\nten,2", "row 3, column “a”: “ten” is not a number"),
        ("a;b\n1.234;2", "row 2.*Write 1234 or 1.2340"),
        ("a,a\n1,2", "2 columns named"),
        (" \n", "is empty"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(UserError, match=message):
        table = parse_table(text)
        table.numbers(table.require("a"))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "0.5"], ["1.234", "0.5"]),
        (["1.234", "0,5"], ["1234", "0.5"]),
        (["1,234", "1,234.5"], ["1234", "1234.5"]),
        (["−3", "1 234,5", "$5", "1E-2", "NA", ""], ["-3", "1234.5", "5", "0.01", None, None]),
    ],
)
def test_numbers_are_exact_and_settled_by_their_column(cells, values):
    assert read_numbers(cells, str) == [value and Fraction(value) for value in values]


def test_a_workbook_gives_the_fitting_sheet_and_its_numbers(tmp_path):
    data = {1: ["Title"], 3: ["Name", "Sent"], 4: ["Ann", 1.234], 6: ["Bo", 2]}
    table = read_table(workbook(tmp_path / "t.xlsx", Notes={1: ["Read me"]}, Data=data), ["sent"])
    assert (table.row_numbers, table.numbers(1)) == ([4, 6], [Fraction("1.234"), 2])
    twice = workbook(tmp_path / "two.xlsx", One=data, Two=data)
    with pytest.raises(SeveralSheets, match="One, Two"):
        read_table(twice, ["sent"])
    assert "Two" in read_table(twice, sheet="two").source


def test_workbooks_past_the_limits_or_damaged_are_refused(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="too large"):
        read_table(workbook(tmp_path / "far.xlsx", Data={1: [1] * 1000, 1_000_000: [1]}))
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "far.xlsx").read_bytes()[:900])
    with pytest.raises(UserError, match="damaged"):
        read_table(tmp_path / "cut.xlsx")
    monkeypatch.setattr("lab.spreadsheets.unpacking.MOST_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2000)
    with pytest.raises(UserError, match="once unpacked"):
        read_table(tmp_path / "packed.xlsx")


def test_formulas_become_text_and_negative_numbers_stay():
    assert [safe_cell(text) for text in ("=1+1", " @a", "-1+2", "\tx")] == ["'=1+1", "' @a", "'-1+2", "'\tx"]
    assert [safe_cell(text) for text in ("-1.5", "-2e-3", "a=b", "")] == ["-1.5", "-2e-3", "a=b", ""]
