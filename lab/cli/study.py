"""The command `study`."""

from pathlib import Path
from typing import Annotated
lazy import asyncio

import typer

from lab.cli.options import LARGEST_ID, EndpointsFile, LabFile, cost_cap_of, endpoints_file, lab_file
lazy from lab.cli.studying import chosen_study, run_study
lazy from lab.studies.results.page import write_results


def study(
    study: Annotated[
        str,
        typer.Argument(metavar="STUDY", help="A study file, or a ready one such as agent_trust."),
    ],
    lab: LabFile = None,
    endpoints: EndpointsFile = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="ENDPOINT/MODEL", help="In place of the study's models. Repeatable.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Run it at its quick size.")] = False,
    plan: Annotated[bool, typer.Option("--plan", help="Only check it, and print its size and estimated cost.")] = False,
    cost_cap: Annotated[str | None, typer.Option(metavar="AMOUNT", help="Stop when calls have cost this.")] = None,
) -> None:
    """Run a study, and write its results page."""
    chosen = chosen_study(study, model or [], quick, cost_cap_of(cost_cap))
    asyncio.run(run_study(chosen, lab_file(lab), endpoints_file(endpoints), only_plan=plan))


def results(
    id: Annotated[int, typer.Argument(metavar="ID", min=1, max=LARGEST_ID, help="A study's number.")],
    page: Annotated[Path, typer.Argument(metavar="FILE", help="The HTML file to write.")],
    lab: LabFile = None,
) -> None:
    """Write a study's results page, with its sessions so far."""
    write_results(lab_file(lab), id, page)
    print(f"The results are in {page}.")
