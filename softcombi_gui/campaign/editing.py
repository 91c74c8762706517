"""What a chemist does to experiments by hand: withdraw, exclude, annotate, repeat, add."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign.book import Page
from softcombi_gui.campaign.ledger import Ledger
from softcombi_gui.campaign.recording import changes_action
from softcombi_gui.campaign.replay import Action
from softcombi_gui.campaign.rows import stored_rows
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Choice, Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.changes import Additions, Cell, Changes, Kind, Update
from softcombi_gui.wording import listed

Ids: TypeAlias = str | Iterable[str]
NO_VALUE = ("", "none")


def id_list(ids: Ids) -> list[str]:
    """Ids as they are stored, whatever the case that they were typed in."""
    return list(dict.fromkeys(str(name).strip().upper() for name in ([ids] if isinstance(ids, str) else ids)))


def marking(ids: list[str], kind: Kind, value: Cell, summary: str, page: Page) -> Action | None:
    """Give these experiments one state, note or exclusion. `summary` has {} for their ids."""
    ledger = page.ledger
    old = {name: ledger.cell(ledger.row_of(name), kind) for name in ids}
    if kind == "state" and value == "withdrawn" and (run := [n for n in ids if old[n] in ("measured", "failed")]):
        cause = f"Only pending experiments can be withdrawn, unlike {listed(run)}."
        raise SoftCombiError(cause, "To set a result aside, exclude it.")
    updates = [Update(name, kind, "", old[name], value) for name in ids]
    return changes_action(page, Changes(updates), summary.format(listed(ids)))


def replicating(ids: list[str], page: Page) -> Action | None:
    ledger = page.ledger
    rows = [ledger.row_of(name) for name in ids]
    notes = np.array([f"Replicate of {name}" for name in ids], object)
    new = Additions(ledger.history.recipes[rows], samples=ledger.samples[rows], notes=notes)
    return changes_action(page, Changes(additions=new), f"Added replicates of {listed(ids)}")


def adding(recipe: Mapping[str, Any] | Floats, note: str, upcoming: bool, page: Page) -> Action:
    from softcombi_gui.search.moves import fault

    ledger = page.ledger
    values = _recipe_of(ledger, recipe) if hasattr(recipe, "items") else np.asarray(recipe, float).ravel()
    if len(values) != len(ledger.design.factors):
        cause = f"The recipe has {len(values)} values, and the design {len(ledger.design.factors)} factors."
        raise SoftCombiError(cause, "Give the values by name.")
    if why := fault(compile_design(ledger.design), values):
        raise SoftCombiError(f"The design does not allow this recipe. {why}", "Correct it, or revise the design.")
    generations = np.array([ledger.next_generation if upcoming else 0])
    rows = stored_rows(page, Additions(values[None], notes=np.array([note], object), generations=generations))
    return {"kind": "changes", "summary": f"Added {rows['ids'][0]}", "updates": [], "rows": rows}


def factor_value(design: Design, name: str, value: Any) -> float | str | None:
    """A number or an option's name as the user gave it; None for none."""
    factor = design.members.get(name)
    if isinstance(factor, Choice) and str(value).strip() in factor.option_names:
        return str(value).strip()
    if value is None or value != value or str(value).strip().lower() in NO_VALUE:
        return None
    if isinstance(factor, Choice):
        raise SoftCombiError(f"'{name}' has no option '{value}'.", suggest(str(value), factor.option_names))
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise SoftCombiError(f"'{name}' is given as '{value}', which is not a number.", "Write it like 12.5.")
    return number


def _recipe_of(ledger: Ledger, given: Any) -> Floats:
    design = ledger.design
    recipe = np.array([ledger.columns[name].absent for name in design.columns], float)
    for name, value in given.items():
        if name not in design.columns:
            raise SoftCombiError(f"The design has no factor '{name}'.", suggest(str(name), design.columns))
        factor = design.members[name]
        if (cell := factor_value(design, name, value)) is not None:
            recipe[design.columns[name]] = factor.option_names.index(str(cell)) if isinstance(factor, Choice) else cell
    return recipe
