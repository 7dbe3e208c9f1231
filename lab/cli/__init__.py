"""The command line. Each command imports what it needs when it runs, so that starting stays quick."""

import gc
import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated
lazy import sqlite3

import typer

from lab.cli import compare, play, shadow, study, transfer
from lab.cli.options import EndpointsFile, LabFile, endpoints_file, lab_file
from lab.cli.terminal import printable
from lab.errors import UserError
lazy from lab.version import VERSION

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(play.run)
app.command()(play.resume)
app.command()(compare.compare)
app.command()(study.study)
app.command()(study.results)
app.command()(shadow.shadow)
app.command()(transfer.export)
app.command("import")(transfer.import_file)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    lab: LabFile = None,
    endpoints: EndpointsFile = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """People and language-model agents at the same table. With no command, open the window."""
    if version:
        print(f"SameTable {VERSION}")
    elif context.invoked_subcommand is None:
        context.obj(lab_file(lab), endpoints_file(endpoints))
    elif lab or endpoints:
        raise UserError(f"Put --lab and --endpoints after the command: sametable {context.invoked_subcommand} ...")


def main(open_window: Callable[[Path, Path], None]) -> None:
    # A room's pages live for one round. At the default threshold, much time goes on searching them for cycles.
    gc.set_threshold(50_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's words may be beyond the console's encoding
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app(obj=open_window, prog_name="sametable")
    except UserError as error:
        sys.exit(printable(str(error)))
    except OSError as error:
        sys.exit(f"{error.filename or 'Reading or writing failed'}: {error.strerror or error}.")
    except Exception as error:
        cause = getattr(error, "orig", error)  # SQLAlchemy wraps the driver's errors
        if type(cause) not in (sqlite3.DatabaseError, sqlite3.OperationalError):  # the others are faults of ours
            raise
        sys.exit(f"The lab file cannot be used: {cause}. Check its disk, or open a backup with --lab.")
