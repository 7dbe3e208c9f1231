"""The page of any study: each measure by factor, over rounds and by cell."""

import pandas as pd

from lab.analysis.document import Grid, Section
from lab.charts import Chart
from lab.games.game import Measure
from lab.statistics.bands import mean_band
from lab.studies.cells import factor_text
from lab.studies.results.evidence import Evidence, by_kind
from lab.studies.results.marks import INTERVALS, MEAN_HEADERS, MOST_SERIES, band_entries, series_by

_MOST_LEVELS = 40
_MOST_SECTIONS = 30


def sections(evidence: Evidence) -> list[Section]:
    rows = evidence.dataset.joined(evidence.rows, "treatment")
    several_parts = rows["part"].nunique() > 1
    found: list[Section] = []
    for (part, _), played in rows.groupby(["part", "game"], observed=True):
        conditions = [evidence.dataset.conditions[label] for label in played["condition"].unique()]
        measures = {name: each for condition in conditions for name, each in condition.measures.items()}
        for name, measure in measures.items():
            own = played[played["measure"] == name]
            if len(own) and len(found) < _MOST_SECTIONS:
                heading = f"{f'Part {part}, ' * several_parts}{conditions[0].title}: {measure.label.lower()}"
                found.append(_section(evidence, heading, own, measure))
    return found


def _section(evidence: Evidence, heading: str, rows: pd.DataFrame, measure: Measure) -> Section:
    axis = f"{measure.label} ({measure.unit})"
    splits = {"arm": rows["arm"], "treatment": rows["treatment"]}
    factors = dict.fromkeys(name for cell in evidence.cells.values() for name in cell.levels)
    splits |= {factor_text(name): evidence.level(rows, name) for name in factors}
    charts = [
        _by_level(rows, name, levels, axis) for name, levels in splits.items() if 1 < levels.nunique() <= _MOST_LEVELS
    ]
    lines = rows.groupby(["cell", "treatment", "actor"], observed=True)
    if rows["round"].nunique() > 1:
        few = lines.ngroups <= MOST_SERIES
        named = [(_line_label(evidence, rows, *key), own) for key, own in lines] if few else by_kind(rows)
        charts.append(Chart("Over rounds", "Round", axis, series_by(named, "round"), note=INTERVALS))
    text = ["Answers to the conditions of a table are averaged."] if (rows["case"] != "").any() else []
    return Section(heading, text, charts, [_table(evidence, rows)])


def _by_level(rows: pd.DataFrame, factor: str, levels: pd.Series, axis: str) -> Chart:
    levels = levels.cat.remove_unused_categories()
    rows = rows.assign(at=levels.cat.codes)[levels.notna()]
    series = series_by(by_kind(rows), "at", "bars")
    names = [name if len(name) <= 32 else f"{name[:31]}…" for name in levels.cat.categories]
    note = f"{INTERVALS} Each level pools the other factors."
    return Chart(f"By {factor}", factor.capitalize(), axis, series, x_names=names, note=note)


def _line_label(evidence: Evidence, rows: pd.DataFrame, cell: int, treatment: str, actor: str) -> str:
    label = evidence.cells[cell].label
    alone = rows["actor"].nunique() == 1 or actor.removeprefix("Bot: ") in label.replace("_", " ")
    return ", ".join(filter(None, [label, treatment, "" if alone else actor]))


def _table(evidence: Evidence, rows: pd.DataFrame) -> Grid:
    lines = rows.groupby(["cell", "treatment", "actor"], observed=True)
    band = mean_band(rows["value"], rows["unit"], lines.ngroup())
    table = [
        [", ".join(filter(None, [evidence.cells[cell].label, treatment])), actor, *band_entries(entry)]
        for (cell, treatment, actor), (_, entry) in zip(lines.size().index, band.iterrows(), strict=True)
    ]
    return Grid("By cell", ["Cell", "Player", *MEAN_HEADERS], table, "SD is that of the groups' means.")
