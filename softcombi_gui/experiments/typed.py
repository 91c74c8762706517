"""Ids and factors' values as a user types them."""

import math
from collections.abc import Iterable
from typing import Any, TypeAlias

from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.numerals import parse_text

Ids: TypeAlias = str | Iterable[str]
NO_VALUE = ("", "none")


def id_list(ids: Ids) -> list[str]:
    """Ids as they are stored, whatever the case that they were typed in."""
    return list(dict.fromkeys(str(name).strip().upper() for name in ([ids] if isinstance(ids, str) else ids)))


def factor_value(design: Design, name: str, value: Any) -> float | str | None:
    """A number or an option's name as the user gave it; None for none."""
    factor = design.members.get(name)
    if isinstance(factor, Choice) and str(value).strip() in factor.option_names:
        return str(value).strip()
    if value is None or value != value or str(value).strip().lower() in NO_VALUE:
        return None
    if isinstance(factor, Choice):
        raise SoftCombiError(f"'{name}' has no option '{value}'.", suggest(str(value), factor.option_names))
    parsed = parse_text(str(int(value) if isinstance(value, bool) else value))
    if parsed.either == ",":
        cause = f"'{name}' is given as '{value}', which may be {parsed.value:g} or {1000 * parsed.value:g}."
        raise SoftCombiError(cause, "Write it with a decimal point, or with no mark.")
    if not parsed.is_plain:
        raise SoftCombiError(f"'{name}' is given as '{value}', which is not a number.", "Write it like 12.5.")
    return parsed.value


def column_of(design: Design, name: str) -> int:
    """The column of a recipe that holds this factor."""
    if name not in design.columns:
        raise SoftCombiError(f"The design has no factor '{name}'.", suggest(str(name), design.columns))
    return design.columns[name]


def recipe_value(design: Design, name: str, value: Any) -> float:
    """`factor_value` as it stands in a recipe."""
    factor = design.factors[column_of(design, name)]
    cell = factor_value(design, name, value)
    if cell is None:
        return 0.0 if design.in_compound(name) else math.nan
    return factor.option_names.index(str(cell)) if isinstance(factor, Choice) else float(cell)
