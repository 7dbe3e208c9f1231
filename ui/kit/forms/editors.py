"""The inputs of a form, one for each kind of simple value."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QPlainTextEdit, QWidget

from ui.kit.controls import Choice
from ui.kit.forms.annotations import FormField
from ui.kit.forms.typed_text import from_text, to_text
from ui.kit.layouts import STRETCH, FlowLayout, row
from ui.kit.text import without_mnemonic
from ui.kit.theme import set_style

UNSET = sentinel("UNSET")  # an editor's value when its key should be left out
Location = Sequence[str | int]
_NUMBER_WIDTH = 150


class Editor(QWidget):
    """Edits one value, and emits `changed` when the user does. `set_value` gets None when there is no value."""

    changed = Signal()
    wide = False  # True puts the label above it instead of beside it

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def show_errors(self, errors: Sequence[tuple[Location, str]]) -> list[str]:
        """Mark what is wrong, and return the messages that should stand below the editor."""
        if (control := self.focusProxy()) is not None:
            set_style(control, invalid=bool(errors))
        return [message for _, message in errors]

    def hold(self, control: QWidget, width: int | None = None) -> None:
        """Make `control` this editor's only content."""
        self.setLayout(row((control, 100), STRETCH, gap=0) if width else row(control))
        self.setFocusProxy(control)
        if width:
            control.setMaximumWidth(width)


def emptied(field: FormField) -> Any:
    """What an empty box means."""
    if field.required or field.default is None:
        return UNSET
    if field.shape.optional:
        return None
    if field.shape.item is not None:
        return []
    return "" if field.shape.only is str and "suggestions" not in field.hints else UNSET


def _placeholder(field: FormField) -> str:
    return field.hints.get("placeholder") or (to_text(field.default, field.shape) if emptied(field) is UNSET else "")


class LineEditor(Editor):
    def __init__(self, field: FormField) -> None:
        super().__init__()
        self._field = field
        self.control = QLineEdit(placeholderText=_placeholder(field))
        if field.hints.get("secret"):
            self.control.setEchoMode(QLineEdit.EchoMode.Password)
        self.control.textChanged.connect(self.changed)
        if field.shape.item is not None:
            self.control.editingFinished.connect(self._show_as_read)
        self.hold(self.control, _NUMBER_WIDTH if field.shape.number and not field.hints.get("placeholder") else None)

    def value(self) -> Any:
        text = self.control.text()
        return from_text(text, self._field.shape) if text.strip() else emptied(self._field)

    def set_value(self, value: Any) -> None:
        self.control.setText(to_text(value, self._field.shape))
        self.control.setCursorPosition(0)

    def _show_as_read(self) -> None:
        if self.control.text().strip():
            self.set_value(self.value())


class TextEditor(Editor):
    """Several lines: one text, or a list with an item on each line."""

    wide = True

    def __init__(self, field: FormField) -> None:
        super().__init__()
        self._field = field
        self.control = QPlainTextEdit(tabChangesFocus=True)
        self.control.setPlaceholderText(_placeholder(field) or ("One on each line" if field.shape.item else ""))
        self.control.setFixedHeight(96)
        self.control.textChanged.connect(self.changed)
        self.hold(self.control)

    def value(self) -> Any:
        text, item = self.control.toPlainText(), self._field.shape.item
        if not text.strip():
            return emptied(self._field)
        return text if item is None else [from_text(line, item) for line in text.splitlines() if line.strip()]

    def set_value(self, value: Any) -> None:
        lines = value if isinstance(value, list) else [] if value is None else [value]
        self.control.setPlainText("\n".join(map(str, lines)))


class SuggestingEditor(Editor):
    """Any text, with the usual ones on offer."""

    def __init__(self, field: FormField) -> None:
        super().__init__()
        self._field = field
        self.control = Choice()
        self.control.setEditable(True)
        # Inline completion would finish the user's own text with one of ours.
        if completer := self.control.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        self.control.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        if line := self.control.lineEdit():
            line.setPlaceholderText(_placeholder(field))
        self.suggest(field.hints.get("suggestions") or field.shape.options)
        self.control.editTextChanged.connect(self.changed)
        self.hold(self.control)

    def suggest(self, suggestions: Sequence[Any]) -> None:
        text = self.control.currentText()
        self.blockSignals(True)
        self.control.set_options({suggestion: str(suggestion) for suggestion in suggestions})
        self.control.setCurrentIndex(self.control.findText(text))
        self.control.setEditText(text)
        self.blockSignals(False)

    def value(self) -> Any:
        text = self.control.currentText()
        return from_text(text, self._field.shape) if text.strip() else emptied(self._field)

    def set_value(self, value: Any) -> None:
        self.control.set_value(value)
        self.control.setEditText(to_text(value, self._field.shape))


class ChoiceEditor(Editor):
    def __init__(self, options: Mapping[Any, str]) -> None:
        super().__init__()
        self.control = Choice(options)
        self.control.currentIndexChanged.connect(self.changed)
        self.hold(self.control)

    def value(self) -> Any:
        return UNSET if self.control.currentIndex() < 0 else self.control.value()

    def set_value(self, value: Any) -> None:
        self.control.set_value(value)


class SwitchEditor(Editor):
    def __init__(self) -> None:
        super().__init__()
        self.control = QCheckBox()
        self.control.toggled.connect(self.changed)
        self.hold(self.control)

    def value(self) -> bool:
        return self.control.isChecked()

    def set_value(self, value: Any) -> None:
        self.control.setChecked(value is True)


class SeveralEditor(Editor):
    """Any of some options, in the order in which they were ticked."""

    def __init__(self, options: Mapping[Any, str]) -> None:
        super().__init__()
        self.boxes = {option: QCheckBox(without_mnemonic(label)) for option, label in options.items()}
        self._order: list[Any] = []
        flow = FlowLayout(gap=10)
        for box in self.boxes.values():
            box.toggled.connect(self._note_order)
            flow.addWidget(box)
        self.setLayout(flow)

    def value(self) -> list[Any]:
        return list(self._order)

    def set_value(self, value: Any) -> None:
        given = value if isinstance(value, list) else []
        for option, box in self.boxes.items():
            box.setChecked(option in given)
        self._order = [option for option in given if option in list(self.boxes)]

    def _note_order(self) -> None:
        self._order = [
            option for option in dict.fromkeys([*self._order, *self.boxes]) if self.boxes[option].isChecked()
        ]
        self.changed.emit()
