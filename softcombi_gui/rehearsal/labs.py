"""Virtual laboratories, which answer a recipe at once, and those of the examples."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.files import read_design
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.rehearsal import catalysts, equations, kinetics
from softcombi_gui.rehearsal.examples import example_named

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

_MODELS: dict[str, Callable[..., Mapping[str, Floats]]] = {
    "methanol": catalysts.methanol,
    "gold": catalysts.gold,
    "odhp": equations.odhp,
    "ridges": equations.ridges,
    "ti-silicate": catalysts.ti_silicate,
    "isomerisation": kinetics.isomerisation,
    "odhe": catalysts.odhe,
}
MADE_UP_NOISE = 0.02


@dataclass(frozen=True, eq=False)
class Lab:
    """A virtual laboratory: a function that stands in for the experiments of a design, and its Gaussian noise.

    `truth` maps (recipes, factors) to noise-free (recipes, responses). A row of NaN is a failed run.
    """

    design: Design
    truth: Callable[[Recipes], Floats]
    relative_noise: float = 0.0  # the standard deviation of a measurement, as a share of its value
    noise: Floats | float = 0.0  # and in each response's own units
    known: Recipes | None = None  # recipes among which the best is, where the lab is a table
    remarks: tuple[str, ...] = ()  # what to bear in mind about its answers

    def measure(self, recipes: Recipes, rng: np.random.Generator) -> Floats:
        """The truth with noise, within what each response can physically be."""
        values = self.truth(recipes)
        values = values + np.hypot(self.relative_noise * values, self.noise) * rng.standard_normal(values.shape)
        low = [-np.inf if response.min is None else float(response.min) for response in self.design.responses]
        high = [np.inf if response.max is None else float(response.max) for response in self.design.responses]
        return np.asarray(np.clip(values, low, high))


def lab_for(name: str, design: Design | None = None, **parameters: Any) -> Lab:
    """An example's lab, such as `lab_for("isomerisation", paraffin="heptane")`.

    It also serves an edited `design`, by name: a new factor has no effect, and a new response is not measured.
    """
    example = example_named(name)
    original = read_design(example.design_path)
    design = design or original
    missing = [item for item in original.columns if item not in design.columns and not original.in_compound(item)]
    if not set(design.response_names) & set(original.response_names):
        missing += original.response_names
    if missing:
        cause = f"The virtual lab of '{name}' needs '{missing[0]}', which the design no longer has."
        raise SoftCombiError(cause, "Put it back under that name, or enter the results yourself.")
    truth = partial(_evaluate, partial(_MODELS[name], **parameters), original, design)
    if example.made_up:
        return Lab(design, truth, MADE_UP_NOISE, remarks=("This lab is made up: it says nothing of real catalysts.",))
    return Lab(design, truth)


def run_pending(campaign: "Campaign") -> int:
    """Measure an example campaign's pending experiments in its virtual lab and record them. Returns how many."""
    import pandas as pd

    if not campaign.example:
        raise SoftCombiError("Only a campaign made from an example has a virtual lab.", "Load your own results.")
    history = campaign.history()
    pending = history.rows(history.states == "pending")
    if len(pending):
        rng = np.random.default_rng([campaign.seed, len(history), len(pending)])
        values = lab_for(campaign.example, history.design).measure(pending.recipes, rng).round(3)
        results = pd.DataFrame(values, columns=history.design.response_names)
        states = np.where(np.isnan(values).all(axis=1), "failed", "measured")
        campaign.record(results.assign(id=pending.ids, state=states))
    return len(pending)


def _evaluate(model: Callable[..., Mapping[str, Floats]], original: Design, design: Design, recipes: Recipes) -> Floats:
    """(recipes, responses) from an example's `model`, which takes the columns of the `original` design by name."""
    columns: dict[str, Any] = {name: np.zeros(len(recipes)) for name in original.columns}
    for factor, values in zip(design.factors, recipes.T, strict=True):
        if isinstance(factor, Choice):
            values = np.array([*factor.option_names, ""])[np.fmin(values, len(factor.options)).astype(int)]
        columns[factor.name] = values
    # A widened design can reach what a model cannot answer, such as no hydrogen at all: that run fails.
    with np.errstate(all="ignore"):
        responses = model(columns)
    blank = np.full(len(recipes), np.nan)
    values = np.column_stack([responses.get(name, blank) for name in design.response_names])
    return np.where(np.isfinite(values), values, np.nan)
