"""The columns of a table of experiments, which sheets and DataFrames share."""

from typing import TYPE_CHECKING, Any

import numpy as np

from softcombi_gui.design.checks import PREDICTION_WORDS
from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.frames import recipe_columns
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.places import place_columns
from softcombi_gui.experiments.results import Above

if TYPE_CHECKING:
    from pandas import DataFrame

EXCLUDED = "excluded"
REASON = "why this recipe"


def below_detection_header(response: str) -> str:
    """The column of flags that a DataFrame has where a sheet writes "<0.1"."""
    return f"{response} below detection"


def at_least_header(response: str) -> str:
    """The column of flags that a DataFrame has where a sheet writes "≥90"."""
    return f"{response} at least"


def margin_header(response: str) -> str:
    """The column that a DataFrame has where a sheet writes "70 ± 4"."""
    return f"{response} margin"


def dose_header(element: Element) -> str:
    if not (precursor := element.precursor):
        return f"weigh {element.name}"
    if precursor.molarity:
        return f"pipette {precursor.molarity:f} M {precursor.formula} for {element.name}"
    return f"weigh {precursor.formula} for {element.name}"


def computed_columns(design: Design) -> dict[str, str]:
    """The columns that are written for information and never read back, with their units."""
    computed = [*design.objective_names, *design.known_names]
    objectives = {name: design.unit_of(name) for name in computed if name not in design.response_names}
    predictions = {f"{word} {name}": design.unit_of(name) for name in design.outcome_names for word in PREDICTION_WORDS}
    components = [element for group in design.groups if group.tag == "compound" for element in group.elements]
    masses = {f"weigh {element.name}": "g" for element in components}
    masses |= {dose_header(element): "" for element in components if element.precursor}
    return dict.fromkeys(("generation", "recipe", REASON), "") | objectives | predictions | masses


def experiment_frame(history: History) -> "DataFrame":
    """`experiment_columns` as a DataFrame."""
    import pandas as pd

    return pd.DataFrame(experiment_columns(history))


def experiment_columns(history: History) -> dict[str, Any]:
    """For each experiment: id, factors, responses, covariates, state, note, sample, objectives and predictions.

    There is a column for exclusions, or for a response's limits or error margins, only when there are any.
    """
    design = history.design
    columns: dict[str, Any] = dict(zip(design.response_names, history.responses.T, strict=True))
    for column, response in enumerate(design.responses):
        if response.grades:
            columns[response.name] = [history.result(row, column) for row in range(len(history))]
    for covariate in design.covariates:
        columns[covariate.name] = list(history.covariates.get(covariate.name, [None] * len(history)))
    columns |= {name: list(values) for name, values in history.retired.items()}
    columns |= {"state": history.states, "note": history.notes}
    flags = {EXCLUDED: history.excluded}
    flags |= zip(map(below_detection_header, design.response_names), history.below_detection.T, strict=True)
    for name, details in history.details.items():
        flags[at_least_header(name)] = np.array([isinstance(detail, Above) for detail in details], bool)
        if not np.isnan(history.margins[name]).all() and margin_header(name) not in design.columns:
            columns.setdefault(margin_header(name), history.margins[name])
    for name, flagged in flags.items():
        if flagged.any() and name not in design.columns:
            columns.setdefault(name, flagged)
    columns |= {"sample": history.samples, "generation": history.generations} | place_columns(history)
    columns |= {name: values for name, values in history.outcomes.items() if name not in columns}
    for name, prediction in history.predictions.items():
        columns |= prediction.columns(name)
    return {"id": history.ids} | recipe_columns(design, history.recipes, history.retired_options) | columns


def curve_frame(history: History) -> "DataFrame":
    """A row for each point of each curve: id, response, against, x and y."""
    import pandas as pd

    rows = [
        (history.ids[row], response.name, response.against, x, y)
        for response in history.design.responses
        for row, curve in history.curves(response.name).items()
        for x, y in curve.points
    ]
    return pd.DataFrame(rows, columns=["id", "response", "against", "x", "y"])
