"""Jinja templates, cut down to what is safe in a shared design: values, conditions and arithmetic.

With no loops, calls or assignments, a template cannot run code or take longer than its own length.
"""

from fractions import Fraction
from functools import cache, lru_cache
from typing import Annotated, Any, cast

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, nodes
from jinja2.runtime import Context, missing
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import AfterValidator, StringConstraints

from lab.errors import UserError
from lab.points import LARGEST, decimal_text, exact

LONGEST_TEMPLATE = 20_000
_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.Getattr),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not),
    *(nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.Neg),
)


def shown_number(number: Fraction | int, decimal_mark: str) -> str:
    """Short decimals in full, and others to two places."""
    top, bottom = number.as_integer_ratio()
    return str(top) if bottom == 1 else _shown_decimal(top, bottom, decimal_mark)


@lru_cache(maxsize=4096)
def _shown_decimal(top: int, bottom: int, decimal_mark: str) -> str:
    return decimal_text(Fraction(top, bottom), 4 if 10_000 % bottom == 0 else 2).replace(".", decimal_mark)


class _Facts(dict[str, Any]):
    """Stands in for Jinja's context, which takes longer to make than a text to fill in. Ours only look up names."""

    resolve_or_missing = dict.__getitem__

    def __missing__(self, name: str) -> Any:
        return missing


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset("+-*/")

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        result = self.binop_table[operator](exact(left), exact(right))
        if max(abs(result.numerator), result.denominator) > LARGEST**3:
            raise ValueError("a number in it is too large")
        return result


@cache
def _sandbox(decimal_mark: str) -> _Sandbox:
    def finalize(value: Any) -> Any:
        return shown_number(value, decimal_mark) if type(value) is Fraction else value

    sandbox = _Sandbox(undefined=StrictUndefined, finalize=finalize, trim_blocks=True, lstrip_blocks=True)
    sandbox.globals.clear()
    return sandbox


@lru_cache(maxsize=4096)
def _compile(source: str, decimal_mark: str) -> Template:
    sandbox = _sandbox(decimal_mark)
    try:
        tree = sandbox.parse(source)
        for node in tree.find_all(nodes.Node):
            if not isinstance(node, _ALLOWED):
                raise ValueError(f"line {node.lineno}: a text may hold only {{{{ values }}}}, sums and {{% if %}}")
        return sandbox.from_string(tree)
    except TemplateSyntaxError as error:
        raise ValueError(f"line {error.lineno}: {error.message}") from None
    except RecursionError, SyntaxError, MemoryError:
        raise ValueError("is nested too deeply") from None


def render(source: str, facts: dict[str, Any], decimal_mark: str = ".") -> str:
    if "{" not in source:
        return source
    try:
        return "".join(_compile(source, decimal_mark).root_render_func(cast(Context, _Facts(facts)))).strip()
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        names = ", ".join(sorted(facts))
        raise UserError(f"The text “{source[:60]}” cannot be filled in: {error}. It may use: {names}.") from None


@lru_cache(maxsize=4096)
def names_in(source: str) -> tuple[str, ...]:
    return tuple(sorted({name.name for name in _sandbox(".").parse(source).find_all(nodes.Name)}))


def _checked(source: str) -> str:
    _compile(source, ".")
    return source


TemplateText = Annotated[str, StringConstraints(max_length=LONGEST_TEMPLATE), AfterValidator(_checked)]
