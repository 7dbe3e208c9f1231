"""The editor's tabs. Each is a form for some of the design's keys, built ahead or when it is first shown."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from lab.design.design import Design
from lab.design.paths import renumbered
from lab.design.policies import Dropouts
from ui.design.entries import EntryList
from ui.design.files import storable
from ui.design.games import templates_of
from ui.design.parts import PartList
from ui.design.personas import Personas
from ui.design.players import PlayerForm, PlayerList
from ui.design.review import Reviewer
from ui.design.texts import OwnTexts
from ui.design.treatment_list import TreatmentList
from ui.kit.forms import Editor, FieldRow, Form
from ui.kit.forms.annotations import FormField
from ui.kit.forms.form import editor_for
from ui.kit.forms.nested import ModelEditor
from ui.kit.layouts import column, scrolling
from ui.kit.theme import set_style

_NAMED_TABS = {
    "Game": ("title", "parts"),
    "Players": ("seats", "seating", "personas", "matching_group"),
    "Treatments": ("treatments",),
    "Procedure": ("language", "exit_survey", "disclosure", "consent", "quiz", "dropouts"),
    "Payment": ("payment",),
}
TABS = _NAMED_TABS | {
    "Advanced": tuple(key for key in Design.model_fields if not any(key in keys for keys in _NAMED_TABS.values()))
}
_NAMED_BY_THEIR_TAB = ("parts", "seats", "treatments", "payment")


class Tab(QWidget):
    def __init__(self, reviewer: Reviewer, keys: Sequence[str]) -> None:
        super().__init__()
        self._reviewer = reviewer
        self._workspace = reviewer.workspace
        self.keys = keys
        self.form: Form | None = None
        self._editors: dict[str, Editor | None] = {}
        self._shown: dict[str, Any] | None = None  # the draft that the form stands for
        self._renumber: Callable[[dict[str, Any]], dict[str, Any]] = dict
        self._content = column()  # in its place before it is filled, since each new parent restyles a whole form
        self._content.setContentsMargins(0, 14, 8, 8)
        self.area = scrolling(self._content)
        self.setLayout(column(self.area))
        self._workspace.draft_changed.connect(self._catch_up)
        reviewer.reviewed.connect(self._show_problems)

    def showEvent(self, _event: object) -> None:
        self._catch_up()

    async def build_ahead(self) -> None:
        """In steps that are too short to stall the window."""
        for key in self.keys:
            self._editor(key)
            await asyncio.sleep(0.001)
        self.form = self.form or self._build()
        await asyncio.sleep(0.001)

    def show_first_error(self) -> None:
        def scroll() -> None:
            wrong = [row for row in self.findChildren(FieldRow) if row.error.isVisible()]
            if wrong:
                self.area.ensureWidgetVisible(wrong[0])

        QTimer.singleShot(50, self, scroll)  # once a form that was just opened has its size

    def _catch_up(self) -> None:
        if self.isVisible():
            self.show_draft()

    def show_draft(self) -> None:
        draft = self._workspace.draft
        if draft is self._shown:
            return
        self.form = self.form or self._build()
        self.form.set_values({key: draft[key] for key in self.keys if key in draft})
        self._shown = draft
        self._show_problems()

    def _editor(self, key: str) -> Editor | None:
        if key not in self._editors:
            self._editors[key] = _editor_for(key, self._reviewer)
        return self._editors[key]

    def _build(self) -> Form:
        editors = {key: editor for key in self.keys if (editor := self._editor(key))}
        empty: dict[str, Any] = {"parts": []}  # no default part
        form = Form(Design, empty, only=self.keys, editors=editors, checking=False, parent=self.area.widget())
        for key, editor in form.editors.items():
            form.rows[key].label.setVisible(key not in _NAMED_BY_THEIR_TAB)
            if isinstance(editor, ModelEditor):
                set_style(form.rows[key].label, role="strong")
            if isinstance(editor, EntryList):
                editor.moved.connect(partial(self._note_move, key))
        form.changed.connect(self._take_edit)
        self._content.addWidget(form)
        return form

    def _note_move(self, key: str, origins: list[int]) -> None:
        self._renumber = partial(renumbered, key=key, origins=origins) if key != "treatments" else dict

    def _take_edit(self) -> None:
        if self.form is None or self._shown is None:  # built ahead, it has none of the design's values yet
            return
        values, draft = storable(self.form.values()), self._renumber(self._workspace.draft)
        self._renumber = dict
        self._shown = {key: held for key, held in draft.items() if key in values or key not in self.keys} | values
        self._workspace.set_draft(self._shown)

    def _show_problems(self) -> None:
        review = self._reviewer.review
        if self.form is not None:
            problems = review.problems if review.draft is self._shown else []
            # A problem of a list as a whole is in the editor's banner, with its remedy.
            mine = [(place, text) for place, text in problems if place and place[0] in self.keys]
            self.form.show_errors([(place, text) for place, text in mine if place != ("seats",)])


def _editor_for(key: str, reviewer: Reviewer) -> Editor | None:
    match key:
        case "parts":
            return PartList(reviewer)
        case "seats":
            return PlayerList(reviewer)
        case "treatments":
            return TreatmentList(reviewer)
        case "dropouts":
            return _dropouts(reviewer)
        case "personas":
            return Personas(reviewer.workspace)
        case "texts":
            return OwnTexts(lambda: templates_of(reviewer.workspace.draft))
    field = FormField.of(key, Design.model_fields[key])
    return None if field.hints.get("hidden") else editor_for(field)


def _dropouts(reviewer: Reviewer) -> Editor:
    form = Form(Dropouts, editors={"substitute": PlayerForm(reviewer, ("agent", "bot"), ())}, checking=False)
    policy = form.editors["policy"]

    def show_substitute() -> None:
        form.rows["substitute"].setVisible(policy.value() == "substitute")

    policy.control.currentIndexChanged.connect(show_substitute)  # type: ignore[attr-defined]
    show_substitute()
    return ModelEditor(form, optional=False)
