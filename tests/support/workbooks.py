"""Small workbooks, each as its zip file's members and the name of its sheet among them."""

import io
import zipfile

from xlsxwriter import Workbook


def excel_members():
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([("name", "age", "day"), ("Ann", 34.5, True), ("Bo", "=1+1")]):
            sheet.write_row(line, 0, row)
        sheet.write_number(2, 2, 45000, book.add_format({"num_format": "yyyy-mm-dd"}))
    with zipfile.ZipFile(content) as archive:
        return {name: archive.read(name) for name in archive.namelist()}, "xl/worksheets/sheet1.xml"


def open_document_members():
    cell = '<table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="4"/>'
    row = f'<table:table-row table:number-rows-repeated="3">{cell}</table:table-row>'
    return {
        "mimetype": b"application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": b"<manifest:manifest/>",
        "content.xml": f'<office:document-content><table:table table:name="a">{row}</table:table>'
        "</office:document-content>".encode(),
    }, "content.xml"


def packed(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def swollen():
    """Files of a few kilobytes that would take gigabytes, by what makes them so."""
    members, sheet = open_document_members()
    repeated = members[sheet].replace(b'"2"', b'"5000"').replace(b'"3"', b'"10000"')
    yield "a cell repeated 50 million times", packed(members | {sheet: repeated})
    text = b'"string"><text:p>' + b"a" * 30_000 + b"</text:p></table:table-cell>"
    repeated = members[sheet].replace(b'"3"', b'"100000"').replace(b'"float" office:value="4"/>', text)
    yield "a long text repeated 200,000 times", packed(members | {sheet: repeated})
    members, sheet = excel_members()
    rows = members[sheet].replace(b"</sheetData>", b'<row><c t="s"><v>0</v></c></row>' * 200_000 + b"</sheetData>")
    texts = members["xl/sharedStrings.xml"].replace(b"name", b"a" * 30_000)
    yield "a long text shared by 200,000 cells", packed(members | {sheet: rows, "xl/sharedStrings.xml": texts})
