"""A campaign's experiments as sheets."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from softcombi_gui.arrays import Ints
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.file_locks import retry_while_locked

if TYPE_CHECKING:
    from softcombi_gui.sheets.exporting.preparation import Preparation


def shown(state: CampaignState) -> History:
    """The history with every retired column, for people to read: models get the retired factors only."""
    history = state.history
    return replace(history, retired={**history.retired, **state.retired_records})


def export(
    state: CampaignState, out: Path, name: str, generation: int | None, batch_mass: float | None, pending: bool = False
) -> int:
    from softcombi_gui.sheets.exporting.writing import write_sheet

    history = shown(state)
    rows = _chosen(state, generation, pending)
    # A sheet for the bench says why each recipe is on it.
    reasons = [history.reasons.get(each, "") for each in history.ids[rows]] if pending or generation else None
    title = name if generation is None else f"{name}, generation {generation}"
    write_sheet(out, history.rows(rows), state.id, title, batch_mass, reasons, _made(history, rows))
    return len(rows)


def preparation(state: CampaignState, batch_mass: float, generation: int | None, pending: bool) -> "Preparation":
    from softcombi_gui.sheets.exporting.preparation import Preparation

    rows = _chosen(state, generation, pending)
    return Preparation(state.history.rows(rows), batch_mass, _made(state.history, rows))


def _chosen(state: CampaignState, generation: int | None, pending: bool) -> Ints:
    rows = _run_order(state, generation)
    if pending:
        rows = rows[state.history.states[rows] == "pending"]
    if not len(rows) and (pending or generation is not None):
        what = "pending experiment" if pending else "experiment"
        where = "" if generation is None else f" in generation {generation}"
        raise SoftCombiError(f"There is no {what}{where}.", "Propose a generation, or export everything.")
    return rows


def _made(history: History, rows: Ints) -> set[str]:
    """The samples that exist apart from these experiments: measured by then, or awaited from an earlier generation."""
    others = np.ones(len(history), bool)
    others[rows] = False
    first = history.generations[rows].min(initial=history.last_generation)
    is_measured = (history.states == "measured") & (history.generations <= first)
    is_awaited = (history.states == "pending") & (history.generations < first)
    return set(history.samples[others & (is_measured | is_awaited)].tolist())


def _run_order(state: CampaignState, generation: int | None) -> Ints:
    """Within a generation the proposed experiments come first, so that they keep their shared blocks."""
    proposed = [state.rows[name] for proposal in state.proposals for name in proposal.ids]
    turns = np.full(len(state), len(proposed))
    turns[proposed] = np.arange(len(proposed))
    rows = np.lexsort((turns, state.generations))
    return rows if generation is None else rows[state.generations[rows] == generation]


@contextmanager
def provisional_sheet(out: Path, name: str, batch_mass: float | None, state: CampaignState) -> Iterator[None]:
    """Write the newest generation's sheet, and take it back if the generation is not stored after all."""
    before = None
    with suppress(OSError):
        before = out.read_bytes()
    export(state, out, name, state.proposals[-1].number, batch_mass, pending=True)
    try:
        yield
    except BaseException:
        with suppress(OSError):
            retry_while_locked(out.unlink if before is None else lambda: out.write_bytes(before))
        raise
