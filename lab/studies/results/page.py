"""A study's results page: what was run, what failed, and its analysis."""

import json
from pathlib import Path

from lab.analysis import dataset
from lab.analysis.document import Document, Entry, Grid, Section
from lab.players.validity import MODE_NAMES, Validity, valid_response_rates
from lab.store.lab import Lab
from lab.studies.cells import factor_text
from lab.studies.files import ready_study
from lab.studies.progress import StudyProgress, failures, read_progress
from lab.studies.records import OVER, select_rows, stored_cells, stored_study
from lab.studies.results import agent_trust, by_cell, conventions, groups, networks, say_and_do
from lab.studies.results.evidence import Evidence
from lab.studies.study import Study
lazy from lab.analysis.document_file import write_document

_READY = {
    "agent_trust": agent_trust.sections,
    "networks": networks.sections,
    "say_and_do": say_and_do.sections,
    "groups": groups.sections,
    "conventions": conventions.sections,
}


def results(lab_file: Path, id: int) -> Document:
    lab = Lab(lab_file, create=False)
    try:
        return _document(lab, read_progress(lab, id))
    finally:
        lab.engine.dispose()


def write_results(lab_file: Path, id: int, page: Path) -> None:
    write_document(results(lab_file, id), page)


def _document(lab: Lab, progress: StudyProgress) -> Document:
    row, study = progress.row, stored_study(progress.row)
    query = f"SELECT id, {OVER} FROM session WHERE study = :study AND NOT pilot"
    sessions = select_rows(lab, query, study=row.id)
    validity = valid_response_rates(lab, [id for id, _ in sessions])
    sections = [Section("Results", ["They appear here as sessions finish."])]
    warnings = _warnings(progress)
    notes = _model_notes(lab, row.id)
    if over := [id for id, is_over in sessions if is_over]:
        read = dataset.read(lab.path, over)
        evidence = Evidence.of(read, stored_cells(lab, row.id), validity, testing=not progress.running)
        sections = [] if study.results == "cells" else _READY[study.results](evidence)
        if added := _added_factors(study):
            warnings.append(f"The published study has no {' or '.join(added)}. Its figures pool the levels of that.")
        if added or study.results == "cells":
            sections += by_cell.sections(evidence)
        if replaced := int(read.exclusions[["timeout", "fallback", "substitute"]].to_numpy().sum()):
            notes.append(f"{replaced:,} moves were timeouts, fallbacks or a substitute's, and are left out.")
    lead = [study.description, f"Study {row.id}, seed {row.seed}: {progress.summary}. {progress.cost_text}"]
    if study.differences:
        sections.append(Section("Where our set-up differs", study.differences))
    return Document(row.title, list(filter(None, lead)), warnings, [*sections, _record(lab, progress, validity, notes)])


def _added_factors(study: Study) -> list[str]:
    """Those that the experimenter has added to a ready study, whose page knows nothing of them."""
    if study.results == "cells":
        return []
    known = ready_study(study.results).all_factors
    return [factor_text(name) for name, levels in study.all_factors.items() if len(levels) > 1 and name not in known]


def _warnings(progress: StudyProgress) -> list[str]:
    warnings = []
    if progress.running:
        warnings.append("The study is still running, so nothing is tested yet.")
    elif progress.done and (progress.left or progress.waiting):
        warnings.append("The study is not complete. These figures rest on the sessions that have finished.")
    if progress.failed:
        warnings.append(
            f"{progress.failed:,} of the sessions failed and are in no figure but the valid response rate. "
            "If some cells fail more than others, those that remain may not be typical."
        )
    return warnings


def _model_notes(lab: Lab, id: int) -> list[str]:
    query = """SELECT data FROM event JOIN session ON session.id = event.session
        WHERE study = :study AND kind = 'model_checked'"""
    checks = [json.loads(data) for (data,) in select_rows(lab, query, study=id)]
    return list(dict.fromkeys(f"{check['model']}: {note}" for check in checks for note in check["notes"]))


def _record(lab: Lab, progress: StudyProgress, validity: list[Validity], notes: list[str]) -> Section:
    id = progress.row.id
    rates: list[list[Entry]] = [
        [each.model, MODE_NAMES[each.mode], each.first_replies, each.valid, each.rate] for each in validity
    ]
    tables = [
        Grid(
            "Valid response rate",
            ["Model", "Output", "First replies", "Valid", "Rate"],
            rates,
            "The share of first replies that were valid moves. It says something of a model only with free output.",
        ),
        Grid("Failures", ["Cause", "Sessions", "For example"], failures(lab, id)),
        Grid(
            "Sessions by cell",
            ["Cell", "Planned", "Finished", "Failed"],
            [[cell.label, cell.planned, cell.done, cell.failed] for cell in progress.cells],
        ),
    ]
    return Section("What was run", notes, tables=[table for table in tables if table.rows])
