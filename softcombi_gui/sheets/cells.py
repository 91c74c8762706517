"""Entries of a history's arrays as cells, and cells as text."""

import re
import unicodedata
from collections.abc import Container

import numpy as np

from softcombi_gui.arrays import Flags, Texts
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import number_text
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.results import Curve, Result

# (id, name, text) of each value that was once stored and has since been corrected.
Superseded = Container[tuple[str, str, str]]


def factor_cell(history: History, column: int, value: float) -> Cell:
    factor = history.design.factors[column]
    if np.isnan(value):
        return None
    if isinstance(factor, Choice):
        return history.options_of(factor)[int(value)]
    return float(value)


def result_cell(result: Result) -> Result:
    """A result as one cell holds it: of a curve, only what the design takes."""
    if isinstance(result, Curve):
        return None if np.isnan(result.value) else result.value
    return result


def cell_text(cell: Cell) -> str:
    return "" if cell is None else number_text(cell) if isinstance(cell, float) else str(cell)


def folded(text: str) -> str:
    """Text without what people vary freely: case, spaces, dashes and subscripts."""
    return re.sub(r"[\s_\-‐–−\u200b]", "", unicodedata.normalize("NFKC", text).casefold())


def are_verdicts(states: Texts) -> Flags:
    """The states that only the user can give. The others follow from the results."""
    return np.asarray((states == "failed") | (states == "withdrawn"))
