"""What a form needs to know of a model's field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

NUMBERS = (int, float, Decimal, Fraction)


@dataclass(frozen=True, slots=True)
class Shape:
    """A type without its constraints: the types that it allows, None apart."""

    members: tuple[Any, ...]
    optional: bool

    @classmethod
    def of(cls, annotation: Any) -> Shape:
        members = _members(annotation)
        return cls(tuple(member for member in members if member is not NoneType), NoneType in members)

    @property
    def only(self) -> Any:
        return self.members[0] if len(self.members) == 1 else None

    @property
    def options(self) -> list[Any]:
        return [option for member in self.members for option in _options(member)]

    @property
    def is_choice(self) -> bool:
        return all(map(_options, self.members))

    @property
    def number(self) -> type | None:
        """The kind of number allowed, the most general if there are several."""
        return next((kind for kind in reversed(NUMBERS) if kind in self.members), None)

    @property
    def is_scalar(self) -> bool:
        return all(member in (str, *NUMBERS) or _options(member) for member in self.members)

    @property
    def model(self) -> type[BaseModel] | None:
        is_class = isinstance(self.only, type) and get_origin(self.only) is None
        return self.only if is_class and issubclass(self.only, BaseModel) else None

    @property
    def item(self) -> Shape | None:
        """What a list holds."""
        arguments = get_args(self.only)
        is_list = get_origin(self.only) in (list, tuple, set, frozenset, Sequence)
        return Shape.of(arguments[0]) if is_list and arguments else None

    @property
    def entry(self) -> Shape | None:
        """What a dict holds."""
        return Shape.of(get_args(self.only)[1]) if get_origin(self.only) in (dict, Mapping) else None


@dataclass(frozen=True, slots=True)
class FormField:
    key: str
    label: str
    help: str
    shape: Shape
    required: bool
    default: Any
    hints: Mapping[str, Any]

    @classmethod
    def of(cls, name: str, info: FieldInfo) -> FormField:
        has_default = not info.is_required() and not info.default_factory_takes_validated_data
        return cls(
            key=info.alias or name,
            label=info.title or readable(name),
            help=info.description or "",
            shape=Shape.of(info.annotation),
            required=info.is_required(),
            default=plain(info.get_default(call_default_factory=True)) if has_default else None,
            hints=info.json_schema_extra if isinstance(info.json_schema_extra, dict) else {},
        )

    def is_default(self, value: Any) -> bool:
        return not self.required and _as_written(value) == _as_written(self.default)

    def labelled(self, options: Sequence[Any]) -> dict[Any, str]:
        return {option: self.hints.get("labels", {}).get(option) or readable(str(option)) for option in options}


def readable(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def plain(value: Any) -> Any:
    """A value as a TOML file would hold it. A fraction with no decimal form becomes text, such as "1/3"."""
    match value:
        case BaseModel():
            fields = {name: FormField.of(name, info) for name, info in type(value).model_fields.items()}
            given = ((field, plain(getattr(value, name))) for name, field in fields.items())
            return {field.key: held for field, held in given if not field.is_default(held)}
        case Mapping():
            return {key: plain(held) for key, held in value.items()}
        case list() | tuple() | set() | frozenset():
            return [plain(held) for held in value]
        case Enum():
            return value.value
        case Fraction(denominator=1):
            return value.numerator
        case Fraction():
            decimal = Decimal(value.numerator) / value.denominator
            return decimal if Fraction(decimal) == value else str(value)
    return value


def _as_written(value: Any) -> Any:
    """The float 0.9 and the decimal 0.9 are one setting."""
    if isinstance(value, list):
        return [_as_written(held) for held in value]
    if isinstance(value, dict):
        return {key: _as_written(held) for key, held in value.items()}
    return Decimal(str(value)) if isinstance(value, float) else value


def _members(annotation: Any) -> list[Any]:
    annotation = getattr(annotation, "__value__", annotation)
    if get_origin(annotation) is Annotated:
        return _members(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [member for part in get_args(annotation) for member in _members(part)]
    return [annotation]


def _options(member: Any) -> list[Any]:
    if get_origin(member) is Literal:
        return list(get_args(member))
    is_enum = isinstance(member, type) and get_origin(member) is None and issubclass(member, Enum)
    return [option.value for option in member] if is_enum else []
