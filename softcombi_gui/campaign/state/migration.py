"""Carrying a campaign's data over to a new design. Nothing is dropped: what the design lacks is retired."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.columns import NUMERIC, StoredColumn, roles_of
from softcombi_gui.campaign.state.result_migration import rederived, regraded, with_details_converted
from softcombi_gui.design.formula import TOKEN, Formula
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.related.placing import revised

T = TypeVar("T")
NONE: Mapping[str, Any] = MappingProxyType({})


def migrated(
    state: CampaignState,
    design: Design,
    renames: Mapping[str, str] = NONE,
    options: Mapping[str, Mapping[str, str]] = NONE,
    conversions: Mapping[str, str] = NONE,
    values: Mapping[str, Cell] = NONE,
) -> CampaignState:
    """The state under `design`. The last three go by the new names; `values` fill the experiments that lack one."""
    columns = renamed({name: column for name, column in state.columns.items() if len(column.values)}, renames)
    for name, role in roles_of(design).items():
        wanted = StoredColumn.empty(design, name, role)
        column = _recast(name, columns.get(name, wanted), wanted)
        if name in options:
            column = column.mapped(partial(_options_renamed, options[name]))
        if name in conversions:
            convert = partial(_converted, name, Formula(conversions[name]), column.mixed)
            column = with_details_converted(column.mapped(convert), convert)
        columns[name] = column.padded(len(state), values.get(name, column.absent))
    columns |= rederived(columns, state.design, design, renames, conversions)
    converted = renamed(state.conversions, renames)
    converted |= {name: (*converted.get(name, ()), formula) for name, formula in conversions.items()}
    former = {old: renames.get(name, name) for old, name in state.former_names.items()} | dict(renames)
    formulas = {name: Formula(formula) for name, formula in conversions.items()}
    related = {
        name: revised(one, state.design, design, renames, options, formulas) for name, one in state.related.items()
    }
    return replace(
        state,
        design=design,
        related=related,
        columns=columns,
        predictions=_predictions(state, design, renames, conversions),
        memory={},
        conversions=converted,
        former_names={old: name for old, name in former.items() if old not in columns and name in columns},
    )


def renamed(named: Mapping[str, T], renames: Mapping[str, str]) -> dict[str, T]:
    """All the renames at once. What is in the way of one is kept as 'NAME (retired)'."""
    result = {renames[name]: value for name, value in named.items() if name in renames}
    for name, value in named.items():
        if name not in renames:
            while name in result:
                name += " (retired)"
            result[name] = value
    return result


def _recast(name: str, column: StoredColumn, wanted: StoredColumn) -> StoredColumn:
    """A name may change its role, as when a covariate becomes a condition."""

    def cast(values: NDArray[Any]) -> NDArray[Any]:
        if wanted.role in NUMERIC:
            numbers = values.astype(float)
            return np.nan_to_num(numbers) if wanted.mixed else numbers
        cells = [None if cell != cell else cell for cell in values.tolist()]
        if wanted.role == "choice":
            cells = [f"{cell:.12g}" if isinstance(cell, int | float) else cell for cell in cells]
        return np.array(cells, object)

    if column.grades != wanted.grades:
        column = regraded(name, column, wanted)
    if (column.role, column.mixed) != (wanted.role, wanted.mixed):
        try:
            column = replace(column.mapped(cast), below=frozenset(), details={})
        except ValueError:
            cause = f"'{name}' holds text, but the new design needs numbers there."
            raise SoftCombiError(cause, "Give the new one a name of its own.") from None
    return replace(wanted, values=column.values, planned=column.planned, below=column.below, details=column.details)


def _options_renamed(renames: Mapping[str, str], values: NDArray[Any]) -> NDArray[Any]:
    return np.array([renames.get(option, option) for option in values], object)


def _converted(name: str, formula: Formula, mixed: bool, values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype == object:
        known = np.array([isinstance(cell, int | float) for cell in values], bool)
    else:
        known = ~np.isnan(values) & ~(mixed & (values == 0))
    old = values[known].astype(float)
    new = formula({"x": old})
    if np.isnan(new).any():
        cause = f"The conversion of '{name}' has no result for its value {old[np.isnan(new)][0]:.12g}."
        raise SoftCombiError(cause, "Correct the formula.")
    result = values.copy()
    result[known] = _rounded(new).tolist()
    return result


def _rounded(values: Floats) -> Floats:
    """To twelve digits, so that 0.1 × 3 is the 0.3 of the design's steps."""
    distinct, where = np.unique(values, return_inverse=True)
    return np.array([float(f"{value:.12g}") for value in distinct.tolist()])[where].reshape(values.shape)


def _predictions(
    state: CampaignState, design: Design, renames: Mapping[str, str], conversions: Mapping[str, str]
) -> dict[str, Floats]:
    """Those that still mean what they did."""
    before = {renames.get(name, name): text for name, text in _formulas(state.design, renames).items()}
    now = _formulas(design, {})
    kept = {}
    for name, predicted in renamed(state.predictions, renames).items():
        if name in now or name in before:
            if name in now and before.get(name) == now[name] and not conversions.keys() & now[name][1]:
                kept[name] = predicted
        elif name in conversions:
            value, *ends = _rounded(Formula(conversions[name])({"x": predicted}))
            kept[name] = np.array([value, np.fmin(*ends), np.fmax(*ends)])
        else:
            kept[name] = predicted
    return kept


def _formulas(design: Design, renames: Mapping[str, str]) -> dict[str, tuple[list[str], list[str]]]:
    objectives = zip(design.objective_names, design.objectives, strict=True)
    return {name: arithmetic(aim.formula, renames) for name, aim in objectives if name not in design.response_names}


def arithmetic(formula: str, renames: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """A formula's tokens with its names blanked, and those names: equal for formulas that say the same."""
    tokens = [(token[0], (token["name"] or token["bracketed"] or "").strip()) for token in TOKEN.finditer(formula)]
    return ["" if name else text for text, name in tokens], [renames.get(name, name) for _, name in tokens if name]
