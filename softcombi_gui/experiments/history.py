"""All the experiments of a campaign, as columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes, Texts
from softcombi_gui.design.checks import PREDICTION_WORDS
from softcombi_gui.design.cost import known_values
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.objectives import gain, objective_values, on_front, within_limits
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.related import RelatedSource
from softcombi_gui.experiments.results import Curve, Result, WithMargin, as_result

State: TypeAlias = Literal["pending", "measured", "failed", "withdrawn"]
Z_90 = 1.645  # standard deviations to each end of a 90% interval


class Prediction(NamedTuple):
    """What a measurement is expected to show, and an interval that holds it nine times in ten."""

    value: Floats
    low: Floats
    high: Floats

    def columns(self, outcome: str) -> dict[str, Floats]:
        """The three parts under their headers in a table."""
        return {f"{word} {outcome}": part for word, part in zip(PREDICTION_WORDS, self, strict=True)}


@dataclass(frozen=True, eq=False)
class History:
    """Experiments under the current design, oldest first. Every array has an entry or a row for each.

    A replicate is one more experiment with the same recipe. A recipe as made may be off the steps or outside the
    bounds, and an option that the design no longer has gets an index past those that it has.
    """

    design: Design
    ids: Texts
    generations: Ints  # 0 for earlier data
    samples: Texts
    states: Texts
    recipes: Recipes  # as made
    planned: Recipes  # as proposed
    responses: Floats  # (experiments, responses), NaN where not measured
    below_detection: Flags  # like `responses`: the value is a detection limit, and the truth is below it
    excluded: Flags  # kept, but not learnt from
    notes: Texts
    covariates: Mapping[str, Texts] = field(default_factory=dict)  # numbers or text; None where not recorded
    retired: Mapping[str, Texts] = field(default_factory=dict)  # factors that the design once had, likewise
    retired_options: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by choice, in index order
    predictions: Mapping[str, Prediction] = field(default_factory=dict)  # by outcome, made before the experiment
    details: Mapping[str, Texts] = field(default_factory=dict)  # by response, if it has any: a `Detail` or None
    reasons: Mapping[str, str] = field(default_factory=dict)  # by id: why it was proposed, as stated at the time
    places: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by id, in the reactor: see `places.py`
    related: Mapping[str, RelatedSource] = field(default_factory=dict)  # by name

    @classmethod
    def of(
        cls, design: Design, recipes: Recipes | None = None, responses: Floats | None = None, generation: int = 1
    ) -> "History":
        """A history held in memory only. With no responses its experiments are pending; a row of NaN has failed."""
        recipes = np.empty((0, len(design.factors))) if recipes is None else np.asarray(recipes, float)
        count = len(recipes)
        measured = np.full((count, len(design.responses)), np.nan)
        states = np.full(count, "pending", object)
        if responses is not None:
            measured[:] = np.reshape(responses, measured.shape)
            states[:] = np.where(np.isnan(measured).all(axis=1), "failed", "measured")
        return cls(
            design,
            ids=np.array([f"G{generation}-{row + 1:02}" for row in range(count)], object),
            generations=np.full(count, generation),
            samples=np.array([key.hex() for key in recipe_keys(recipes[:, design.sample_columns])], object),
            states=states,
            recipes=recipes,
            planned=recipes,
            responses=measured,
            below_detection=np.zeros(measured.shape, bool),
            excluded=np.zeros(count, bool),
            notes=np.full(count, "", object),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, which: Any) -> "History":
        """The experiments that a mask, a slice or a list of rows picks."""
        return replace(
            self,
            **{name: getattr(self, name)[which] for name in _ARRAYS},
            covariates={name: values[which] for name, values in self.covariates.items()},
            details={name: values[which] for name, values in self.details.items()},
            retired={name: values[which] for name, values in self.retired.items()},
            predictions={name: Prediction(*(part[which] for part in made)) for name, made in self.predictions.items()},
        )

    def followed_by(
        self, recipes: Recipes, responses: Floats | None, predictions: Mapping[str, Prediction] | None = None
    ) -> "History":
        """This history, which `of` has made, with one more generation. `predictions` is by outcome."""
        later = History.of(self.design, recipes, responses, self.last_generation + 1)
        predictions = predictions or {}
        joined = {}
        for name in {**self.predictions, **predictions}:
            before = self.predictions.get(name, np.full((3, len(self)), np.nan))
            after = predictions.get(name, np.full((3, len(later)), np.nan))
            joined[name] = Prediction(*np.hstack([before, after]))
        arrays: dict[str, Any] = {name: np.concatenate([getattr(self, name), getattr(later, name)]) for name in _ARRAYS}
        return replace(later, predictions=joined, related=self.related, **arrays)

    @property
    def last_generation(self) -> int:
        return int(self.generations.max(initial=0))

    @property
    def usual_size(self) -> int:
        """The size of the larger of the last two generations, or 0 before the first.

        The latest may be only a few recipes that were added by hand.
        """
        sizes = np.bincount(self.generations)[1:]
        return int(sizes[-2:].max(initial=0))

    def options_of(self, choice: Choice) -> list[str]:
        """The name for each index: the design's options, then the retired ones."""
        return [*choice.option_names, *self.retired_options.get(choice.name, ())]

    def result(self, row: int, column: int) -> Result:
        """One entry of `responses`, with all that is known of it."""
        response = self.design.responses[column]
        detail = self.details[response.name][row] if response.name in self.details else None
        return as_result(response.grade_names, self.responses[row, column], self.below_detection[row, column], detail)

    def curves(self, response: str) -> dict[int, Curve]:
        """By row, the curves that were measured of this response."""
        return {row: detail for row, detail in enumerate(self.details.get(response, ())) if isinstance(detail, Curve)}

    @cached_property
    def margins(self) -> Mapping[str, Floats]:
        """By response, each result's error margin, which is read as a standard deviation; NaN where none was given."""
        margins = {name: np.full(len(self), np.nan) for name in self.design.response_names}
        for name, details in self.details.items():
            margins[name][:] = [detail.margin if isinstance(detail, WithMargin) else np.nan for detail in details]
        return margins

    @cached_property
    def usable(self) -> Flags:
        """The experiments that models learn from."""
        return np.asarray((self.states == "measured") & ~self.excluded)

    def has_result(self, outcome: str) -> Flags:
        """The usable experiments for which a response or an objective is known."""
        return np.asarray(self.usable & ~np.isnan(self.outcomes[outcome]))

    @cached_property
    def outcomes(self) -> dict[str, Floats]:
        """Each response, objective and cost by name, in its units. A value below detection counts as half the limit."""
        values = np.where(self.below_detection & (self.responses > 0), self.responses / 2, self.responses)
        responses = dict(zip(self.design.response_names, values.T, strict=True))
        objectives = zip(self.design.objective_names, self.design.objectives, strict=True)
        computed = {name: objective_values(self.design, aim, self.recipes, responses) for name, aim in objectives}
        return responses | computed | known_values(self.design, self.recipes)

    @cached_property
    def gains(self) -> Floats:
        """(experiments, objectives), larger is better; NaN where an experiment is not usable."""
        objectives = zip(self.design.objective_names, self.design.objectives, strict=True)
        gains = np.column_stack(
            [np.empty((len(self), 0)), *(gain(aim, self.outcomes[name]) for name, aim in objectives)]
        )
        return np.where(self.usable[:, None], gains, np.nan)

    @cached_property
    def weights(self) -> Floats:
        """(objectives,): the weighted sum that scalarises `gains`. Each weight is divided by the measured range."""
        if len(self.design.objectives) == 1:
            return np.ones(1)
        measured = [column[~np.isnan(column)] for column in self.gains.T]
        ranges = [np.ptp(values) if len(values) else 0 for values in measured]
        weights = np.array([float(aim.weight or 1) for aim in self.design.objectives])
        return np.asarray(weights / weights.sum() / [span or 1 for span in ranges])

    @cached_property
    def fitness(self) -> Floats:
        """One number for each experiment, larger is better, limits aside; NaN where there is none."""
        if not self.design.objectives:
            return np.full(len(self), np.nan)
        return np.asarray((self.gains * self.weights).sum(axis=1))

    @cached_property
    def meets_limits(self) -> Flags:
        return within_limits(self.design, self.outcomes)

    @cached_property
    def ranking(self) -> Ints:
        """The rows that have a fitness, best first; those that miss a limit come after all that do not."""
        rows = np.flatnonzero(~np.isnan(self.fitness))
        return rows[np.lexsort((-self.fitness[rows], ~self.meets_limits[rows]))]

    @cached_property
    def leaders(self) -> Ints:
        """The ranking without those that miss a limit, unless all do. For a Pareto front, only those on it."""
        rows = self.ranking
        if self.meets_limits[rows].any():
            rows = rows[self.meets_limits[rows]]
        return rows[on_front(self.gains[rows])] if self.design.seeks_front and len(rows) else rows

    @cached_property
    def tried(self) -> frozenset[bytes]:
        """The keys of the recipes that are not to be proposed again, withdrawn ones included."""
        return frozenset(recipe_keys(self.recipes) + recipe_keys(self.planned))


# The fields that are one array with an entry or a row for each experiment.
_ARRAYS = [each.name for each in fields(History) if each.name != "design" and each.default_factory is not dict]


def recipe_keys(recipes: Recipes) -> list[bytes]:
    """A hashable key for each row, equal for equal rows: its bytes."""
    if not recipes.size:
        return [b""] * len(recipes)
    # Adding 0 turns -0 into 0, and NaN has many bit patterns.
    canonical = np.ascontiguousarray(np.where(np.isnan(recipes), np.inf, recipes + 0.0))
    keys: list[bytes] = canonical.view(f"V{canonical.shape[1] * 8}").ravel().tolist()
    return keys
