"""The columns of a table of experiments, which sheets and DataFrames share."""

from typing import Any

import pandas as pd

from softcombi_gui.design.checks import PREDICTION_WORDS
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History

EXCLUDED = "excluded"
REASON = "why this recipe"


def below_name(response: str) -> str:
    """The column of a DataFrame that says what a sheet says with "<0.1"."""
    return f"{response} below detection"


def mass_name(element: str) -> str:
    return f"weigh {element}"


def computed_names(design: Design) -> dict[str, str]:
    """The columns that are written for information and never read back, with their units."""
    objectives = {name: design.unit_of(name) for name in design.objective_names if name not in design.response_names}
    predictions = {f"{word} {name}": design.unit_of(name) for name in design.outcome_names for word in PREDICTION_WORDS}
    masses = {mass_name(name): "g" for name in design.columns if design.in_compound(name)}
    return dict.fromkeys(("generation", "recipe", REASON), "") | objectives | predictions | masses


def experiment_frame(history: History) -> pd.DataFrame:
    """A row for each experiment: id, factors, responses, covariates, its standing, and what was predicted.

    There is a column for exclusions, or for a response's values below detection, only when there are any.
    """
    design = history.design
    standing: dict[str, Any] = dict(zip(design.response_names, history.responses.T, strict=True))
    for covariate in design.covariates:
        standing[covariate.name] = list(history.covariates.get(covariate.name, [None] * len(history)))
    standing |= {name: list(values) for name, values in history.retired.items()}
    standing |= {"state": history.states, "note": history.notes}
    flags = dict(zip(map(below_name, design.response_names), history.below_detection.T, strict=True))
    for name, flagged in {EXCLUDED: history.excluded, **flags}.items():
        if flagged.any() and name not in design.columns:
            standing.setdefault(name, flagged)
    standing |= {"sample": history.samples, "generation": history.generations}
    standing |= {name: history.outcomes[name] for name in design.objective_names if name not in standing}
    for name, prediction in history.predictions.items():
        standing |= prediction.columns(name)
    frame = pd.concat([recipe_frame(design, history.recipes, history.retired_options), pd.DataFrame(standing)], axis=1)
    frame.insert(0, "id", history.ids)
    return frame
