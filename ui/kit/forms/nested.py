"""Editors for models inside a model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from ui.kit.controls import Button, IconButton
from ui.kit.forms.editors import Editor, Location
from ui.kit.layouts import STRETCH, clear, column, row
from ui.kit.surfaces import Card
lazy from ui.kit.forms.form import Form


class ModelEditor(Editor):
    """An optional model has a box that turns it on."""

    wide = True

    def __init__(self, form: Form, *, optional: bool) -> None:
        super().__init__()
        self.form = form
        self.switch = QCheckBox("On")
        self.switch.setChecked(True)
        card = Card("", form)
        self.setLayout(column(self.switch, card, gap=4))
        self.switch.setVisible(optional)
        self._optional = optional
        self.switch.toggled.connect(card.setVisible)
        self.switch.toggled.connect(self.changed)
        form.changed.connect(self.changed)

    def value(self) -> dict[str, Any] | None:
        return self.form.values() if self.switch.isChecked() else None

    def set_value(self, value: Any) -> None:
        self.switch.setChecked(value is not None or not self._optional)
        self.form.set_values(value if isinstance(value, dict) else {})

    def show_errors(self, errors: Sequence[tuple[Location, str]]) -> list[str]:
        self.form.show_errors(errors)
        return []


class ModelListEditor(Editor):
    wide = True

    def __init__(self, make_form: Callable[[], Form], noun: str) -> None:
        super().__init__()
        self.forms: list[Form] = []
        self._make_form = make_form
        self._noun = noun
        self._cards = column(gap=8)
        self.add_button = Button("Add", self.add, "quiet", icon="plus")
        self.setLayout(column(self._cards, row(self.add_button, STRETCH), gap=4))

    def value(self) -> list[dict[str, Any]]:
        return [form.values() for form in self.forms]

    def set_value(self, value: Any) -> None:
        clear(self._cards)
        self.forms = []
        for entry in value if isinstance(value, list) else []:
            self._append(entry if isinstance(entry, dict) else {})

    def add(self) -> None:
        self._append({})
        self.changed.emit()

    def remove(self, index: int) -> None:
        self._edit([entry for position, entry in enumerate(self.value()) if position != index])

    def move_up(self, index: int) -> None:
        entries = self.value()
        entries.insert(index - 1, entries.pop(index))
        self._edit(entries)

    def show_errors(self, errors: Sequence[tuple[Location, str]]) -> list[str]:
        for index, form in enumerate(self.forms):
            form.show_errors([(location[1:], text) for location, text in errors if location and location[0] == index])
        return [text for location, text in errors if not location or location[0] not in range(len(self.forms))]

    def _edit(self, entries: list[dict[str, Any]]) -> None:
        self.set_value(entries)
        self.changed.emit()

    def _append(self, entry: dict[str, Any]) -> None:
        index, form = len(self.forms), self._make_form()
        form.set_values(entry)
        form.changed.connect(self.changed)
        card = Card(f"{self._noun} {index + 1}", form)
        card.title.setProperty("role", "strong")
        if index:
            card.corner.addWidget(IconButton("arrow-up", "Move up", partial(self.move_up, index)))
        card.corner.addWidget(IconButton("trash", "Remove", partial(self.remove, index)))
        self.forms.append(form)
        self._cards.addWidget(card)
