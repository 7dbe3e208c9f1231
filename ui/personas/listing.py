"""Personas as the rows of a table."""

from collections.abc import Sequence

from lab.personas.persona import Persona
from ui.kit.table import Table

_FIELDS = ("name", "age", "gender", "ethnicity", "place", "education", "job", "origin")


def show_personas(table: Table, personas: Sequence[Persona]) -> None:
    rows = [[getattr(persona, field) for field in _FIELDS] for persona in personas]
    table.show_rows([field.capitalize() for field in _FIELDS], rows)
    for column in range(len(_FIELDS)):
        table.setColumnHidden(column, bool(rows) and not any(row[column] for row in rows))
