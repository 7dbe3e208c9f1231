"""The command `shadow`."""

from typing import Annotated
lazy import asyncio

import typer

from lab.cli.options import LARGEST_ID, EndpointsFile, LabFile, cost_cap_of, endpoints_file, lab_file
lazy from lab.cli.shadowing import cast_shadows, read_shadows


def shadow(
    sessions: Annotated[
        list[int] | None, typer.Argument(metavar="[ID]...", min=1, max=LARGEST_ID, help="Default: all but pilots.")
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="ENDPOINT/MODEL", help="Default: the shadows of each design.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Such as draws=10 or persona=mirror.")
    ] = None,
    cost_cap: Annotated[str | None, typer.Option(metavar="AMOUNT", help="Stop when the calls cost this.")] = None,
    lab: LabFile = None,
    endpoints: EndpointsFile = None,
) -> None:
    """Have agents answer the pages that people answered. Run it again to go on."""
    shadows = read_shadows(model or [], settings or [])
    asyncio.run(cast_shadows(sessions or [], shadows, cost_cap_of(cost_cap), lab_file(lab), endpoints_file(endpoints)))
