"""Crossing a design with factors."""

import asyncio
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from lab.design.files import EXAMPLES, load_design, parse_design
from lab.errors import UserError
from lab.studies.choices import Variable, variables_of
from lab.studies.files import parse_study, save_study
from lab.studies.study import Study
from ui.kit.controls import Button, Choice, IconButton
from ui.kit.dialogs import ask_text, open_file, save_file
from ui.kit.forms import Form
from ui.kit.forms.field_row import FieldRow
from ui.kit.layouts import STRETCH, clear, column, row, scrolling
from ui.kit.surfaces import Card, Page
from ui.kit.table import Table
from ui.kit.tasks import slot
from ui.kit.text import Label
from ui.studies.levels import Levels, TickedLevels, editor_for
from ui.studies.sizing import Sizing
from ui.workspace import Workspace

STUDY_FILES = "Studies (*.toml);;All files (*)"
PLAYERS = "players"
_PLAYERS = {"humans": {"seats.player": "human"}, "as designed": {}, "agents": {"seats.player": "agent"}}
_PLAYER_LABELS = {"humans": "Only people", "as designed": "As the design has it", "agents": "Only agents"}
_NAMED, _OPEN, _DRAFT = "(named)", "(open)", "(draft)"


class _PlayerLevels(TickedLevels):
    def levels(self) -> Any:
        return {name: _PLAYERS[name] for name in super().levels()}


class StudyEditor(Page):
    left = Signal()
    run_requested = Signal()

    def __init__(self, workspace: Workspace, study: dict[str, Any], path: Path | None = None) -> None:
        super().__init__("New study", "Each combination of levels is a cell, and each cell is repeated.")
        self.path = path
        self.factors: dict[str, Levels] = {}
        self._workspace = workspace
        self._study = study
        self._variables: dict[str, Variable] = {}
        self.run_button = Button("Run", self.run_requested.emit, "primary", icon="play")
        back = Button("All studies", self.left.emit, "quiet", icon="arrow-left")
        for button in (back, Button("Save…", self.save), self.run_button):
            self.header.buttons.addWidget(button)
        self.form = Form(
            Study, study, only=["title", "repeats", "cost_cap", "seed", "matched_personas"], checking=False
        )
        self.design = Choice()
        self.adding = Choice()
        self.adding.setPlaceholderText("Add a factor…")
        self.adding.setAccessibleName("Add a factor")
        self.adding.setMinimumWidth(240)
        self.sizing = Sizing(workspace, self.data)
        self.cells = Table()
        self._cards = column()
        self._hint = Label("None yet. Any setting can be one, such as the model or the endowment.", "muted", wrap=True)
        self._lay_out()
        self.design.chosen.connect(slot(self._choose_design))
        self.adding.chosen.connect(slot(self._choose_factor))
        self.form.changed.connect(self.sizing.refresh)
        self.sizing.measured.connect(self._show_size)
        self._show(study.get("factors", {}))
        self._saved = self.data()

    @property
    def changed(self) -> bool:
        try:
            return self.data() != self._saved
        except UserError:
            return True

    def data(self) -> dict[str, Any]:
        own = self.form.values()
        kept = {key: value for key, value in self._study.items() if key not in self.form.editors}
        factors = {name: editor.levels() for name, editor in self.factors.items()}
        return kept | {key: own[key] for key in self.form.editors if key in own} | {"factors": factors}

    async def save(self, ask: bool = True) -> None:
        study = parse_study(self.data())
        name = self.path.name if self.path else "study.toml"
        if path := await save_file(self, "Save the study", name, STUDY_FILES) if ask or not self.path else self.path:
            await asyncio.to_thread(save_study, study, path)
            self.path, self._saved = path, self.data()
            self._workspace.notify(f"Saved {path.name}, with its design inside.")

    def add_factor(self, name: str, levels: Any) -> None:
        variable = self._variables.get(name)
        if name == PLAYERS and isinstance(levels, dict) and all(item in _PLAYERS.items() for item in levels.items()):
            editor: Levels = _PlayerLevels(_PLAYER_LABELS, list(levels))
        else:
            editor = editor_for(self._workspace, name, levels, variable)
        card = Card(variable.label if variable else name[:1].upper() + name[1:], editor)

        def remove() -> None:
            del self.factors[name]
            card.hide()
            card.deleteLater()
            self._factors_changed()

        card.corner.addWidget(IconButton("trash", "Remove this factor", remove))
        editor.changed.connect(self.sizing.refresh)
        self.factors[name] = editor
        self._cards.addWidget(card)
        self._factors_changed()

    def _lay_out(self) -> None:
        basics = Card("", FieldRow("Design", self.design), self.form)
        if arms := self._study.get("arms"):
            names = ", ".join(arm["name"] for arm in arms)
            basics.body.addWidget(Label(f"Its arms, which only the file can change: {names}.", "small", wrap=True))
        heading = row(Label("Factors", "heading"), STRETCH, self.adding)
        left = column(basics, heading, self._hint, self._cards, STRETCH, gap=12)
        self.body.addLayout(row((scrolling(left), 3), (Card("", self.sizing, (self.cells, 1)), 2), gap=16))

    def _show(self, factors: dict[str, Any]) -> None:
        designs = [self._study.get("design"), *(arm.get("design") for arm in self._study.get("arms", []))]
        parsed = [parse_design(design) for design in designs if design is not None]
        self._variables = {path: each for design in parsed for path, each in variables_of(design).items()}
        options: dict[Any, str] = {"": parsed[0].title if designs[0] is not None else "Each arm has its own"}
        options |= {_DRAFT: "The one on the Design screen"} if self._workspace.draft else {}
        options |= {path: f"Example: {path.stem.replace('_', ' ')}" for path in sorted(EXAMPLES.glob("*.toml"))}
        self.design.set_options(options | {_OPEN: "Open a design file…"})
        self.design.set_value("")
        self.design.setEnabled(designs[0] is not None)
        self.header.title.setText(self.path.name if self.path else self._study.get("title") or "New study")
        clear(self._cards)
        self.factors.clear()
        for name, levels in factors.items():
            self.add_factor(name, levels)
        self._factors_changed()

    def _factors_changed(self) -> None:
        options = {path: variable.label for path, variable in self._variables.items()}
        options = (
            {PLAYERS: "Who plays: people, agents or both"} | options | {_NAMED: "Named levels of several settings…"}
        )
        self.adding.set_options({key: label for key, label in options.items() if key not in self.factors})
        self.adding.setCurrentIndex(-1)
        self._hint.setVisible(not self.factors)
        self.sizing.refresh()

    async def _choose_factor(self) -> None:
        name = self.adding.value()
        self.adding.setCurrentIndex(-1)
        if name == PLAYERS:
            self.add_factor(name, _PLAYERS)
        elif name != _NAMED:
            value = self._variables[name].value
            self.add_factor(name, [] if value is None else [value])
        elif name := (await ask_text(self, "Named levels", "The factor's name", "condition") or "").strip():
            if name in self.factors:
                raise UserError(f"There is already a factor named {name}.")
            self.add_factor(name, {"short": {"parts.rounds": 1}, "long": {"parts.rounds": 10}})

    async def _choose_design(self) -> None:
        chosen = self.design.value()
        self.design.set_value("")
        if chosen == _OPEN:
            chosen = await open_file(self, "Choose a design", "Designs (*.toml);;All files (*)")
        if chosen:
            factors = self.data()["factors"]
            draft = self._workspace.draft
            design = parse_design(draft) if chosen == _DRAFT else await asyncio.to_thread(load_design, chosen)
            self._study = self._study | {"design": design.written}
            self._show(factors)

    def _show_size(self, ready: bool) -> None:
        self.run_button.setEnabled(ready)
        if size := self.sizing.size_found:
            rows = [(f"{label} (in the room)" if in_room else label, count) for label, count, in_room in size.cells]
            self.cells.show_rows(["Sessions", "Cell"], [(count, label) for label, count in rows])
        self.cells.setEnabled(ready)
