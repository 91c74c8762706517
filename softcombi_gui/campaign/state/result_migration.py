"""Carrying grades, error margins and curves over to a new design."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign.state.columns import StoredColumn
from softcombi_gui.design.formula import Formula
from softcombi_gui.design.nodes.results import Response
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.experiments.results import Above, Curve, Detail, WithMargin, derived


def regraded(name: str, column: StoredColumn, wanted: StoredColumn) -> StoredColumn:
    """The column under other grades. They go by name; one that is new in the place of an old one is its new name."""
    cells = [column.cell(row) for row in range(len(column.values))]
    if wanted.role != "response":
        return replace(column, role="covariate", values=np.array(cells, object), grades=())
    numbers: dict[object, float] = {None: np.nan} | {grade: index for index, grade in enumerate(wanted.grades)}
    if len(column.grades) == len(wanted.grades):
        for index, (old, new) in enumerate(zip(column.grades, wanted.grades, strict=True)):
            if new not in column.grades:
                numbers.setdefault(old, index)
    texts = [f"{cell:.12g}" if isinstance(cell, int | float) else cell for cell in cells]
    if lost := [text for text in texts if text not in numbers]:
        cause = f"'{name}' has the result '{lost[0]}', which is not a grade of the new design."
        raise SoftCombiError(cause, "Keep it as a grade, or give the new response a name of its own.")
    return replace(wanted, values=np.array([numbers[text] for text in texts], float))


def with_details_converted(column: StoredColumn, convert: Callable[[Floats], Floats]) -> StoredColumn:
    """For a column whose values have been converted already."""
    details: dict[int, Detail] = {}
    for row, detail in column.details.items():
        value = column.values.item(row)
        if isinstance(detail, WithMargin):
            ends = convert(np.array([detail.value, detail.value + detail.margin]))
            details[row] = WithMargin(value, float(f"{np.ptp(ends):.10g}"))
        elif isinstance(detail, Curve):
            x, y = np.array(detail.points).T
            details[row] = Curve(value, tuple(zip(x.tolist(), convert(y).tolist(), strict=True)))
        else:
            details[row] = Above(value)
    return replace(column, details=details)


def rederived(
    columns: Mapping[str, StoredColumn],
    old: Design,
    design: Design,
    renames: Mapping[str, str],
    conversions: Mapping[str, str],
) -> dict[str, StoredColumn]:
    """The responses whose curve, or what they take of it, has changed, worked out again from the stored points."""
    before = {
        renames.get(one.name, one.name): (renames.get(one.curve, one.curve), one.take, one.at) for one in old.responses
    }
    axes = {response.name: response.against for response in design.responses}
    found = {}
    for response in design.responses:
        if not response.curve:
            continue
        axis = axes[response.curve]
        is_same = before.get(response.name) == (response.curve, response.take, response.at)
        if is_same and not {axis, response.curve} & conversions.keys():
            continue
        details = columns[response.curve].details
        cells = {
            row: _derived_cell(response, detail, conversions.get(axis, "x"))
            for row, detail in details.items()
            if isinstance(detail, Curve)
        }
        found[response.name] = columns[response.name].with_cells(cells)
    return found


def _derived_cell(response: Response, curve: Curve, axis_conversion: str) -> Cell:
    x, y = np.array(curve.points).T
    x = [float(f"{value:.12g}") for value in Formula(axis_conversion)({"x": x})]
    points = tuple(sorted(zip(x, y.tolist(), strict=True)))
    return derived(response, points) if response.of else Curve.of(response, points)
