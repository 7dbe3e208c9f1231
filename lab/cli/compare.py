"""The command `compare`."""

from pathlib import Path
from typing import Annotated

import typer

from lab.cli.options import LabFile, lab_file
from lab.cli.terminal import printable
lazy from lab.analysis.dataset import read_for
lazy from lab.analysis.document import Document, Entry
lazy from lab.analysis.options import Options
lazy from lab.analysis.report import text_of, write_report
lazy from lab.analysis.results import results_of


def compare(
    lab: LabFile = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every table as JSON.")] = False,
    session: Annotated[list[int] | None, typer.Option(metavar="ID", help="Repeat it for more. Default: all.")] = None,
    pilots: Annotated[bool, typer.Option("--pilots", help="Let pilots join real data.")] = False,
    split: Annotated[list[str] | None, typer.Option(metavar="FACTOR", help="Such as persona.gender.")] = None,
    pool: Annotated[bool, typer.Option("--pool", help="Join models, prompts and treatments.")] = False,
    after_exclusions: Annotated[bool, typer.Option(help="Keep a group's rounds after a replaced move.")] = True,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write an HTML report.")] = None,
) -> None:
    """Print how alike people and agents played."""
    options = Options(lab_file(lab), session or None, split or (), pool, pilots, after_exclusions)
    results = results_of(read_for(options), options)
    if report:
        write_report(options, report, results)
    print(results.to_json() if as_json else _plain(text_of(results)))


def _plain(document: Document) -> str:
    lines = [document.title, *document.lead, *document.warnings]
    for section in document.sections:
        lines += ["", section.heading, *section.text]
        for table in section.tables:
            rows = [list(table.headers), *([_cell(value) for value in row] for row in table.rows)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines += ["  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
            lines += [f"  {table.note}"] if table.note else []
    return printable("\n".join(lines))


def _cell(value: Entry) -> str:
    return "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
