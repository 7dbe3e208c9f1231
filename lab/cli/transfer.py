"""The commands `export` and `import`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from lab.cli.options import LabFile, lab_file
from lab.cli.terminal import printable
from lab.errors import UserError
lazy from lab.cli.progress import progress_bar
lazy from lab.exporting.export import export as export_sessions
lazy from lab.importing import importer
lazy from lab.importing.request import Request

_Kind = Literal["human", "agent", "bot"]


def export(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is made if need be.")],
    lab: LabFile = None,
    session: Annotated[list[int] | None, typer.Option(metavar="ID", help="Repeatable. Default: all.")] = None,
    format: Annotated[
        Literal["csv", "excel", "stata"], typer.Option(case_sensitive=False, help="CSV files are always written.")
    ] = "csv",
) -> None:
    """Write sessions as research data, with a codebook."""
    with _progress() as progress:
        summary = export_sessions(lab_file(lab), folder, session or (), format, progress)
    print(summary)


def _pairs(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeatable.")


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, Excel, oTree, z-Tree or our decisions.csv.")],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="The game that was played, such as trust.")],
    param: Annotated[list[str] | None, _pairs("NAME=VALUE", "A parameter of the game.")] = None,
    column: Annotated[
        list[str] | None,
        _pairs("NAME=HEADER", "Where session, table, seat, round, role, treatment, count or a field is."),
    ] = None,
    where: Annotated[list[str] | None, _pairs("HEADER=VALUE", "Take only such rows.")] = None,
    code: Annotated[list[str] | None, _pairs("CODE=OPTION", "What a code stands for: 1=cooperate, 0=sender.")] = None,
    missing: Annotated[list[str] | None, _pairs("CODE", "A code for no answer, such as -99.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="A workbook's sheet or z-Tree's table.")] = None,
    treatment: Annotated[str, typer.Option(metavar="NAME", help="The treatment of all rows.")] = "",
    player: Annotated[_Kind | None, typer.Option(case_sensitive=False, help="Who played. Default: human.")] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="The model of the agents who played.")] = "",
    partner: Annotated[_Kind | None, typer.Option(case_sensitive=False, help="Partners not in the file.")] = None,
    first_round: Annotated[int | None, typer.Option(metavar="NUMBER", help="Earlier rounds are left out.")] = None,
    rounds_in_order: Annotated[bool, typer.Option("--rounds-in-order", help="A player's rows are rounds.")] = False,
    decimal: Annotated[Literal[".", ","] | None, typer.Option(help="The decimal mark, if it is unclear.")] = None,
    pilot: Annotated[bool, typer.Option("--pilot", help="Keep the data out of comparisons.")] = False,
    if_present: Annotated[
        Literal["skip", "replace", "add"], typer.Option(help="For a session that was imported before.")
    ] = "skip",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")] = False,
    lab: LabFile = None,
) -> None:
    """Bring in old data as sessions."""
    request = Request(
        file,
        game,
        params=_once_each("--param", param),
        columns=_once_each("--column", column),
        where=tuple(_split("--where", where)),
        codes=_once_each("--code", code),
        missing=tuple(missing or ()),
        sheet=sheet,
        treatment=treatment,
        player=player or "",
        model=model,
        partner=partner or "",
        first_round=first_round,
        rounds_in_order=rounds_in_order,
        decimal=decimal,
        pilot=pilot,
        if_present=if_present,
    )
    with _progress() as progress:
        outcome = importer.check_file(request) if dry_run else importer.import_file(request, lab_file(lab), progress)
    print(printable(f"{file.name} ({outcome.format}): {outcome.summary()}"))


def _split(option: str, pairs: list[str] | None) -> Iterator[tuple[str, str]]:
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise UserError(f"{option} takes a name, = and a value, not “{pair}”.")
        yield name.strip(), value.strip()


def _once_each(option: str, pairs: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in _split(option, pairs):
        if found.setdefault(name, value) != value:
            raise UserError(f"{option} {name} is given twice. Remove one.")
    return found


@contextmanager
def _progress() -> Iterator[Callable[[float, float, str], None]]:
    with progress_bar() as bar:
        task = bar.add_task("", total=None)
        try:
            yield lambda done, total, text: bar.update(task, completed=done, total=total, description=text)
        finally:
            bar.remove_task(task)
