"""The comparison as one document."""

from dataclasses import replace
from pathlib import Path

from lab.analysis import wording
from lab.analysis.dataset import read_for
from lab.analysis.document import Document, Section
from lab.analysis.methods import methods
from lab.analysis.options import Options
from lab.analysis.outlooks import games_of, measures_of
from lab.analysis.plots import MeasurePlots
from lab.analysis.results import Results, results_of
from lab.analysis.scorecard_words import scorecard_sections
from lab.errors import UserError
lazy from lab.analysis.document_file import write_document


def write_report(options: Options, path: Path | str, results: Results | None = None) -> None:
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"Cannot save the report as {path.name}. End the name with .html.")
    results = results or results_of(read_for(options), options)
    data, plots = results.data, []
    for game, title in games_of(data).items():
        names = measures_of(data, game)
        plots.append(Section(title, charts=[c for n in names for c in MeasurePlots(data, game, n, options).charts()]))
    document = text_of(results)
    sections = [*plots, *document.sections, Section("Methods", methods(results))]
    write_document(replace(document, sections=sections), path)


def text_of(results: Results) -> Document:
    titles = list(results.data.sessions["title"].unique())
    sections = [
        *scorecard_sections(results.scorecard),
        *wording.ranking_sections(results.shadows),
        *wording.figure_sections(results.descriptives, results.types),
        *wording.quality_sections(results.exclusions, results.responses),
    ]
    lead = [f"Sessions: {len(results.data.sessions):,}. Decisions: {int(results.exclusions['kept'].sum()):,}."]
    if len(results.scorecard):
        lead.append(
            "An estimate is the first side minus the second. “Human vs human” is what two samples of these people "
            "score against each other, and units are the independent groups on each side."
        )
    return Document(
        titles[0] if len(titles) == 1 else "Humans and agents compared", lead, results.notes + results.advice, sections
    )
