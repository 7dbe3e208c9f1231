"""A form for any pydantic model. It edits a plain dict, as a TOML file gives it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from ui.kit.forms import editors as simple
from ui.kit.forms.annotations import FormField, plain, readable
from ui.kit.forms.editors import UNSET, Editor, Location
from ui.kit.forms.field_row import FieldRow
from ui.kit.forms.grids import PairsEditor, TableEditor
from ui.kit.forms.nested import ModelEditor, ModelListEditor
from ui.kit.layouts import STRETCH, column
from ui.kit.status import Banner
from ui.kit.surfaces import Fold

_A_NUMBER = "Type a number such as 10 or 1.6, with no thousands separator."
_A_WHOLE_NUMBER = "Type a whole number, with no thousands separator."
_MESSAGES = {
    "missing": "Fill this in.",
    "extra_forbidden": "There is no such setting.",
    "int_parsing": _A_WHOLE_NUMBER,
    "int_from_float": _A_WHOLE_NUMBER,
    "int_type": _A_WHOLE_NUMBER,
    "float_parsing": _A_NUMBER,
    "float_type": _A_NUMBER,
    "decimal_parsing": _A_NUMBER,
    "fraction_parsing": _A_NUMBER,
    "greater_than": "Must be more than {gt}.",
    "greater_than_equal": "Must be at least {ge}.",
    "less_than": "Must be less than {lt}.",
    "less_than_equal": "Must be at most {le}.",
}


class Form[Model: BaseModel](QWidget):
    """Only a key that the user edits is touched, and one that is set back to its default is taken out."""

    changed = Signal()

    def __init__(
        self,
        model: type[Model],
        values: Mapping[str, Any] | None = None,
        *,
        only: Sequence[str] | None = None,
        exclude: Collection[str] = (),
        editors: Mapping[str, Editor] | None = None,
        checking: bool = True,
        parent: QWidget | None = None,
    ) -> None:
        """With `checking=False` the form leaves it to the caller to validate and call `show_errors`.

        Give a large form its `parent` at once: each new parent makes Qt restyle all of it.
        """
        super().__init__(parent)
        self.editors: dict[str, Editor] = {}
        self.rows: dict[str, FieldRow] = {}
        self.banner = Banner()
        self.more = Fold("More settings")
        self._model = model
        self._checking = checking
        self._fields: dict[str, FormField] = {}
        self._values: dict[str, Any] = {}
        layout = column(self.banner, self.more, STRETCH)
        self.setLayout(layout)
        for name in model.model_fields if only is None else only:
            field = FormField.of(name, model.model_fields[name])
            editor = (editors or {}).get(name)
            if name not in exclude and (editor or not field.hints.get("hidden")):
                row = self._add(field, editor or editor_for(field))
                if field.hints.get("advanced"):
                    self.more.body.addWidget(row)
                else:
                    layout.insertWidget(layout.indexOf(self.more), row)
        self.more.setVisible(self.more.body.count() > 0)
        self.set_values(values or {})

    def values(self) -> dict[str, Any]:
        return plain(self._values)

    def set_values(self, values: Mapping[str, Any] | Model) -> None:
        """Show other values, without emitting `changed`."""
        self._values = plain(values)
        for key, editor in self.editors.items():
            with QSignalBlocker(editor):
                editor.set_value(self._values.get(key, self._fields[key].default))
            if key in self._values and self._fields[key].hints.get("advanced"):
                self.more.set_open(True)
        self._name_grids()
        self._check()

    def validate(self) -> Model | None:
        """The model, or None with every error on show."""
        model, errors = self._validated()
        self.show_errors([(error["loc"], _message(error)) for error in errors])
        return model

    def show_errors(self, errors: Iterable[tuple[Location, str]] | ValidationError) -> None:
        """Put each message at its field, in place of earlier ones. Those that have no field here go on top."""
        if isinstance(errors, ValidationError):
            errors = [(error["loc"], _message(error)) for error in errors.errors()]
        by_key: dict[Any, list[tuple[Location, str]]] = {key: [] for key in self.editors}
        others = []
        for location, text in errors:
            if location and location[0] in by_key:
                by_key[location[0]].append((location[1:], text))
            else:
                others.append(f"{readable(str(location[0]))}: {text}" if location else text)
        for key, found in by_key.items():
            self.rows[key].show_errors(self.editors[key].show_errors(found))
            if found and self._fields[key].hints.get("advanced"):
                self.more.set_open(True)
        if any(key in text for text in others for key, field in self._fields.items() if field.hints.get("advanced")):
            self.more.set_open(True)
        self.banner.set("\n".join(dict.fromkeys(others)), "danger")

    def _add(self, field: FormField, editor: Editor) -> FieldRow:
        self._fields[field.key], self.editors[field.key] = field, editor
        self.rows[field.key] = FieldRow(field.label, editor, field.help, wide=editor.wide)
        editor.changed.connect(self._take_edit)
        return self.rows[field.key]

    def _take_edit(self) -> None:
        key = next(key for key, editor in self.editors.items() if editor is self.sender())
        field, value = self._fields[key], self.editors[key].value()
        if value is UNSET or field.is_default(value):
            self._values.pop(key, None)
        else:
            self._values[key] = value
        self._name_grids()
        self._check()
        self.changed.emit()

    def _name_grids(self) -> None:
        """A grid's hint `axes` names the settings that label its rows and, if it is not empty, its columns."""
        for key, editor in self.editors.items():
            if isinstance(editor, TableEditor) and (axes := self._fields[key].hints.get("axes")):
                given = [self._values.get(axis, self._fields[axis].default) for axis in axes]
                rows, columns = ([str(name) for name in names] if isinstance(names, list) else [] for names in given)
                editor.set_names(rows, columns or rows)

    def _check(self) -> None:
        """While the user types, say nothing of fields not yet reached or not in this form."""
        if self._checking:
            errors = [error for error in self._validated()[1] if error["type"] != "missing"]
            here = [error for error in errors if not error["loc"] or error["loc"][0] in self.editors]
            self.show_errors([(error["loc"], _message(error)) for error in here])

    def _validated(self) -> tuple[Model | None, list[ErrorDetails]]:
        try:
            return self._model.model_validate(self.values()), []
        except ValidationError as error:
            return None, error.errors()


def _message(error: ErrorDetails) -> str:
    if error["type"] in _MESSAGES:
        return _MESSAGES[error["type"]].format_map(error.get("ctx", {}))
    return error["msg"].removeprefix("Value error, ").replace("Input should", "Must")


def editor_for(field: FormField) -> Editor:
    shape, item = field.shape, field.shape.item
    nothing = {None: field.hints.get("labels", {}).get(None, "Not set")} if shape.optional else {}
    if shape.only is bool:
        return simple.ChoiceEditor(nothing | {True: "Yes", False: "No"}) if shape.optional else simple.SwitchEditor()
    if shape.is_choice:
        return simple.ChoiceEditor(nothing | field.labelled(shape.options))
    if shape.model:
        return ModelEditor(Form(shape.model, checking=False), optional=shape.optional)
    if shape.entry:
        return PairsEditor(shape.entry)
    if item and item.model:
        return ModelListEditor(partial(Form, item.model, checking=False), field.label.removesuffix("s"))
    if item and item.item:
        return TableEditor(item.item)
    if item and item.is_choice:
        return simple.SeveralEditor(field.labelled(item.options))
    if field.hints.get("multiline") or (item and item.only is str):
        return simple.TextEditor(field)
    if "suggestions" in field.hints or (shape.is_scalar and shape.options):
        return simple.SuggestingEditor(field)
    return simple.LineEditor(field)
