"""What the Compare screen asks of its worker process."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lab.analysis.columns import snapshot
from lab.analysis.conditions import game_title
from lab.analysis.counterparts import counterparts
from lab.analysis.dataset import Dataset, notices, read_for
from lab.analysis.document import Section
from lab.analysis.options import Options, Outlook
from lab.analysis.plots import MeasurePlots
from lab.analysis.sides import factors
from lab.games.game import Measure
lazy from lab.analysis import close_ups, wording
lazy from lab.analysis.methods import methods
lazy from lab.analysis.results import results_of
lazy from lab.analysis.scorecard_words import scorecard_sections
lazy from lab.analysis.shadows import Shadowed

MOST_MEASURES, MOST_DECISIONS = 4, 300
_BEHIND = """SELECT d.step, d.source, (SELECT group_concat(j.key || ': ' || j.value, ' ')
        FROM reasoning r, json_each(r.body) j
        WHERE (r.session, r.seat, r.step) = (d.session, d.seat, d.step) AND j.key != 'noted_at')
    FROM decision d WHERE (session, part, practice, round, seat) = (?, ?, 0, ?, ?)
    ORDER BY (field = ? AND "case" = ?) DESC, entry DESC LIMIT 1"""


def games_of(data: Dataset) -> dict[str, str]:
    return {game: game_title(game) for game in data.observations["game"].unique() if measures_of(data, game)}


def measures_of(data: Dataset, game: str) -> dict[str, Measure]:
    """Those that have data, in the game's own order."""
    rows = data.observations
    present = set(rows["measure"][rows["game"] == game].unique())
    conditions = [each for each in data.conditions.values() if each.game == game]
    return {name: measure for each in conditions for name, measure in each.measures.items() if name in present}


def outlook(options: Options, tab: str) -> Outlook:
    data = read_for(options)
    games, known = games_of(data), factors(data)
    pilot = bool(data.sessions["pilot"].any())
    seen = Outlook(games, factors=known, notices=notices(data, options), pilot=pilot, running=data.running)
    if not games:
        return seen
    seen.counterparts = [] if data.running else counterparts(data)
    options = replace(options, split=[name for name in options.split if name in known])
    seen.game = game = options.game if options.game in games else next(iter(games))
    measures = measures_of(data, game)
    seen.measures = {name: measure.label for name, measure in measures.items()}
    chosen = options.measure if options.measure in measures else ""
    measures = {chosen: measures[chosen]} if chosen else measures
    if tab == "plots":
        main = list(measures)[:MOST_MEASURES]
        seen.charts = [chart for name in main for chart in MeasurePlots(data, game, name, options).charts()]
    if tab in ("tables", "shadows"):
        _look_closely(seen, data, measures, options.subject, tab)
    if tab in ("scorecard", "shadows", "figures"):
        _score(seen, data, options, chosen, tab)
    return seen


def _look_closely(seen: Outlook, data: Dataset, measures: dict[str, Measure], subject: str, tab: str) -> None:
    rows = data.observations
    rows = data.joined(rows[(rows["game"] == seen.game) & rows["measure"].isin(list(measures))], "seat")
    shadowed = Shadowed(data) if tab == "shadows" else None
    if shadowed:
        seen.subjects = close_ups.subjects(rows[rows.index.isin(shadowed.draws["move"])], "seat")
    else:
        seen.subjects = close_ups.subjects(rows, "table")
    if subject := subject if subject in seen.subjects else next(iter(seen.subjects), ""):
        seen.charts += (
            close_ups.person_charts(shadowed, rows, subject, measures)
            if shadowed
            else close_ups.table_charts(data, rows, subject, measures)
        )


def _score(seen: Outlook, data: Dataset, options: Options, measure: str, tab: str) -> None:
    def wanted(frame: Any) -> Any:
        return frame[frame["game"].isin([seen.game, ""]) & ((frame["measure"] == measure) | (not measure))]

    def shown(game: str, name: str) -> bool:
        return tab == "scorecard" and game == seen.game and measure in ("", name)

    results = results_of(data, options, shown)
    seen.notices = results.notes
    if tab == "scorecard":
        seen.notices = results.notes + results.advice
        seen.sections = scorecard_sections(wanted(results.scorecard))
    elif tab == "shadows":
        seen.sections = list(wording.ranking_sections(wanted(results.shadows)))
    else:
        seen.sections = [
            *wording.figure_sections(wanted(results.descriptives), wanted(results.types)),
            *wording.quality_sections(results.exclusions, results.responses),
            Section("Methods", methods(results)),
        ]


def decisions_behind(options: Options, selection: Mapping[str, Any], x: float) -> tuple[int, list[list[Any]]]:
    """How many values lie behind a point, and the first as session, seat, round, player, value, reasoning and step."""
    data = read_for(options)
    options = replace(options, split=[name for name in options.split if name in factors(data)])
    plots = MeasurePlots(data, selection["game"], selection["measure"], options)
    rows = data.joined(plots.rows, "seat", "player")
    keep = np.isclose(plots.positions(selection["axis"]), x) if selection["axis"] else np.ones(len(rows), bool)
    if "side" in selection:
        keep &= rows["side"].isin([n for n, side in enumerate(plots.sides.sides) if side.label == selection["side"]])
    if "seats" in selection:
        sessions, seats = zip(*selection["seats"], strict=True)
        keep &= rows["session"].isin(sessions) & rows["seat"].isin(seats)
    if "part" in selection:
        keep &= rows["part"] == selection["part"]
    found = []
    with snapshot(data.lab_file) as connection:
        for row in rows[keep].head(MOST_DECISIONS).to_dict("records"):
            place = tuple(row[name] for name in ("session", "part", "round", "seat", "measure", "case"))
            step, source, reasoning = connection.exec_driver_sql(_BEHIND, place).first() or ("", "", "")
            said = "The rules left no choice." if source == "forced" else reasoning or ""
            named = [row[name] for name in ("session", "seat", "round", "player", "value")]
            found.append([*named, said, "" if source == "forced" else step])
    return int(keep.sum()), found
