"""Checking changes against the campaign as it is now, and putting them in their stored form."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, get_args

from softcombi_gui.campaign.rows import stored_rows
from softcombi_gui.campaign.state.campaign_state import PLAIN, CampaignState
from softcombi_gui.campaign.state.migration import migrated
from softcombi_gui.campaign.state.replay import Action, is_correction, stored_cell
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.xml import to_xml
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.changes import Cell, Changes, Update
from softcombi_gui.experiments.history import State
from softcombi_gui.experiments.results import Curve, number_of
from softcombi_gui.wording import counted, listed

AGAIN = "Nothing was stored. Look at the campaign as it is now, and try again."
STATES = get_args(State)


def changes_action(snapshot: Snapshot, changes: Changes, summary: str = "") -> Action | None:
    """None when the campaign has it all already."""
    state = snapshot.state
    basis = changes.basis
    current = basis is state.history
    if basis is not None and not current:
        if basis.design != state.design:
            raise SoftCombiError("The design has been revised in the meantime.", AGAIN)
        if changes.additions and len(basis) != len(state):
            raise SoftCombiError("Experiments have been added or taken back in the meantime.", AGAIN)
    if changes.design:
        state = migrated(state, changes.design)
        snapshot = replace(snapshot, state=state)
    updates = list(_effective(state, changes.updates, current))
    updates += _states(state, updates, {update.id: update.new for update in changes.updates if update.kind == "state"})
    if not (updates or changes.additions or changes.design):
        return None
    action: dict[str, Any] = {
        "kind": "changes",
        "summary": summary or _summary(updates, changes),
        "updates": [(*update[:3], stored_cell(update.old), stored_cell(update.new)) for update in updates],
    }
    if changes.design:
        action["design"] = to_xml(changes.design)
    return action | {"rows": stored_rows(snapshot, changes.additions)} if changes.additions else action


def _effective(state: CampaignState, updates: Sequence[Update], current: bool) -> Iterator[Update]:
    """Those that change something, states aside."""
    for update in updates:
        experiment, kind, name, seen, _ = update
        new = _checked(state, update)
        old = state.cell(state.row_of(experiment), kind, name)
        if old == new:
            continue
        if not current and old != _plain(seen) and (old or seen):
            shown = "nothing" if old in (None, "") else old
            raise SoftCombiError(f"Someone has changed it to {shown} in the meantime.", AGAIN, _place(update))
        if kind != "state":
            yield Update(experiment, kind, name, old, new)


def _plain(cell: Any) -> Any:
    return None if cell != cell else cell.item() if hasattr(cell, "item") else cell


def _place(update: Update) -> str:
    return f"{update.id}, {update.name or update.kind}"


def _checked(state: CampaignState, update: Update) -> Cell:
    kind = update.kind
    name = update.name
    cell = _plain(update.new)
    if kind in PLAIN:
        if kind == "state" and cell not in STATES:
            raise SoftCombiError(f"'{cell}' is not a state.", suggest(str(cell), STATES), _place(update))
        return bool(cell) if kind == "excluded" else str(cell or "")
    if name not in state.roles:
        raise SoftCombiError(f"The design has no '{name}'.", suggest(name, state.roles), update.id)
    column = state.columns[name]
    if cell is None:
        return column.absent
    if isinstance(member := state.design.members.get(name), Choice):
        if cell not in state.history.options_of(member):
            raise SoftCombiError(
                f"There is no option '{cell}'.", suggest(str(cell), member.option_names), _place(update)
            )
    elif column.grades:
        if cell not in column.grades:
            raise SoftCombiError(f"There is no grade '{cell}'.", suggest(str(cell), column.grades), _place(update))
    elif column.role != "covariate" and not isinstance(cell, Curve):
        number = number_of(cell) if column.role == "response" else cell
        if not isinstance(number, int | float) or not math.isfinite(number):
            raise SoftCombiError(f"'{cell}' is not a number.", "Give a number, or leave it empty.", _place(update))
    return cell


def _states(state: CampaignState, updates: list[Update], stated: dict[str, Cell]) -> list[Update]:
    """Only the user makes an experiment failed or withdrawn. Whether it is pending or measured, its responses tell."""
    responses: dict[str, dict[str, Cell]] = defaultdict(dict)
    for update in updates:
        if update.kind == "response":
            responses[update.id][update.name] = update.new
    found = []
    for experiment in {**stated, **responses}:
        row = state.rows[experiment]
        changed = responses[experiment]
        old = state.states[row]
        # A new result overrules an earlier verdict.
        new = stated.get(experiment, "measured" if any(cell is not None for cell in changed.values()) else old)
        if new not in ("failed", "withdrawn"):
            cells = (changed.get(name, state.columns[name].cell(row)) for name in state.design.response_names)
            new = "measured" if any(map(_has_value, cells)) else "pending"
        if new != old:
            found.append(Update(experiment, "state", "", old, new))
    return found


def _has_value(result: Cell) -> bool:
    """A curve may not yet reach the point at which its value is taken."""
    return result is not None and not (isinstance(result, Curve) and math.isnan(result.value))


def _summary(updates: list[Update], changes: Changes) -> str:
    states = Counter(update.new for update in updates if update.kind == "state")
    values = [update for update in updates if update.kind in ("factor", "response", "covariate")]
    corrected = sum(is_correction(update.kind, update.old) for update in values)
    moved = {update.id for update in updates if update.kind == "state"}
    filled = sum(update.id not in moved and not is_correction(update.kind, update.old) for update in values)
    marks = Counter(update.new for update in updates if update.kind == "excluded")
    parts = [
        (states["measured"], counted(states["measured"], "result")),
        (states["failed"], f"{states['failed']:,} failed"),
        (states["withdrawn"], f"{states['withdrawn']:,} withdrawn"),
        (states["pending"], f"{states['pending']:,} pending again"),
        (len(changes.additions or ()), counted(len(changes.additions or ()), "new experiment")),
        (filled, counted(filled, "further value")),
        (corrected, counted(corrected, "correction")),
        (marks[True], f"{marks[True]:,} excluded"),
        (marks[False], f"{marks[False]:,} included again"),
        (notes := sum(update.kind == "note" for update in updates), counted(notes, "note")),
        (changes.design is not None, "an addition to the design"),
    ]
    text = listed([words for count, words in parts if count], most=len(parts))
    return f"Recorded {text} from {changes.source}" if changes.source else f"Recorded {text}"
