"""The extension point for models: a kind of model holds its settings, encodes recipes and fits one response."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Protocol, TypeAlias

import numpy as np
from pydantic import Field

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job
from softcombi_gui.models.response_model import ResponseModel
from softcombi_gui.settings import FrozenSettings
from softcombi_gui.tuning import Tuning

Penalty: TypeAlias = Annotated[
    float,
    Field(ge=0, le=1000, title="Weight penalty", description="More gives a smoother model that follows noise less"),
]


class Encoding(Protocol):
    """Turns (recipes, factors) into (recipes, features). The last features are for nuisances, and are left at 0."""

    def __call__(self, recipes: Recipes) -> Floats: ...


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The usable measurements of one response."""

    response: str
    points: Floats  # (measurements, features), with the nuisances filled in
    values: Floats  # on the link's scale
    known_sds: Floats  # each value's own noise on that scale, on top of the usual; a model may ignore it
    fitness: Floats  # of each measurement's experiment; NaN where it has none
    good_side: float  # 1 if more is better, -1 if less is, or 0
    related: Mapping[str, tuple[Recipes, Floats]]  # each source's results, NaN for none; a model may ignore them
    prior_mean: float  # far from all data, in standard deviations from the mean value; 0 unless `has_prior_mean`
    seed: int
    rng: np.random.Generator  # shared by the responses, in their order
    tuning: Tuning


class ModelKind(FrozenSettings):
    """A kind of model. Its fields are its settings, and become fields of `ModelSpec`, of the form and of `--set`.

    Opening a campaign imports every kind, so a kind imports its libraries inside its methods. For a model with
    scikit-learn's interface, subclass `EstimatorKind` instead.
    """

    subject: ClassVar[str] = "A model"
    title: ClassVar[str]
    about: ClassVar[str]  # a sentence or two for a chemist
    has_prior_mean: ClassVar[bool] = False
    search_grid: ClassVar[Sequence[Mapping[str, Any]]] = ()  # the settings with which the model search tries it

    @property
    def takes_link(self) -> bool:
        """Whether it may be fitted to a response on another scale, such as its logarithm."""
        return True

    @property
    def adjustable(self) -> tuple[str, ...]:
        """The settings that have an effect."""
        return tuple(type(self).model_fields)

    @property
    def parameters(self) -> str:
        """The numeric settings in words, such as "rate 0.1, epochs 300"."""
        values = {name: getattr(self, name) for name in self.adjustable}
        numbers = {name: value for name, value in values.items() if isinstance(value, int | float) and value}
        return ", ".join(f"{name} {value:g}" for name, value in numbers.items())

    @property
    def summary(self) -> str:
        """All the settings in words."""
        return self.parameters

    def encoding(self, space: Space, nuisance_widths: Sequence[int], tuning: Tuning) -> Encoding:
        """How this kind sees recipes. `nuisance_widths` count the columns of each block of `nuisances.py`."""
        raise NotImplementedError

    def fit(self, encoding: Any, training: TrainingSet) -> Job[ResponseModel]:
        """The model of one response. `encoding` is what the method of that name returned."""
        raise NotImplementedError
