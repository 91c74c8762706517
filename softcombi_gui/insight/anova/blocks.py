"""Blocks: groups of experiments that get a level of their own in the equation."""

import re

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Ints, Texts
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.places import place_columns

PLANNED = "plan"
_PLANNED_BLOCK = re.compile(r"Block (\d+)\. ")  # how the stored reason of a run in a blocked design starts


def block_labels(history: History) -> dict[str, Texts]:
    """By name, the columns that can serve as blocks."""
    places = place_columns(history)
    labels = {"generation": history.generations.astype(str)}
    labels |= {name: values.astype(str) for name, values in history.covariates.items()}
    if "block" in places:
        labels["block"] = _joined(history.generations, places.get("run", history.generations), places["block"])
    planned = [_PLANNED_BLOCK.match(history.reasons.get(name, "")) for name in history.ids.tolist()]
    if any(planned):
        labels[PLANNED] = _joined(history.generations, np.array([found[1] if found else "1" for found in planned]))
    return labels


def blocks_of(history: History, rows: Ints, name: str | None) -> tuple[str, Ints, list[str]]:
    """The column's name, the block of each row, and each block's label. With no name, those that were planned."""
    columns = block_labels(history)
    if name is None and PLANNED not in columns:
        return "", np.zeros(len(rows), np.int64), [""]
    name = PLANNED if name is None else name
    if name not in columns:
        raise SoftCombiError(f"There is no column '{name}' to take blocks from.", suggest(name, columns))
    blocks, labels = pd.factorize(columns[name][rows])
    return name, blocks, [f"Block {label}" for label in labels]


def _joined(*columns: np.ndarray) -> Texts:
    return np.array(["-".join(map(str, parts)) for parts in zip(*columns, strict=True)])
