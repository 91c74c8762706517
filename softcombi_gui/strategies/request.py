"""What a strategy is asked for, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from softcombi_gui.arrays import Recipes
from softcombi_gui.experiments.history import Prediction
from softcombi_gui.settings import FrozenSettings, validated
from softcombi_gui.strategies.registry import DEFAULT_STRATEGY, STRATEGIES

MOST_RECIPES = 2_000
SPREADS = "Spreads the experiments over the design"  # the reason for a recipe before there is anything to learn from
OWN = "Your own recipe"

if TYPE_CHECKING:
    from pandas import DataFrame

    StrategyName = str
else:
    StrategyName = Literal[tuple(STRATEGIES)]


class Request(FrozenSettings):
    """All that the user can set for one generation. The generation keeps it, as JSON.

    The excluded fields steer this generation only. They are recorded apart, so that the next starts free of them.
    """

    subject: ClassVar[str] = "A generation"

    size: int = Field(ge=1, le=MOST_RECIPES, description="Experiments in the generation, repeats included")
    strategy: StrategyName = Field(default=DEFAULT_STRATEGY, description="How the recipes are chosen")
    samples: int | None = Field(
        default=None, ge=0, description="The most new catalysts to make; 0 only tests existing ones"
    )
    reference: str | None = Field(default=None, description="The id of an experiment to run again as a reference")
    repeat_best: bool = Field(default=False, description="Run the best recipe so far again")
    shuffle: bool = Field(default=False, description="Randomise the run order within the shared blocks")
    settings: dict[str, Any] = Field(default={}, description="The strategy's own settings, by name")
    hold: dict[str, Any] = Field(
        default={},
        exclude=True,
        description="By factor or group: a value, a (low, high) pair, or a list of what is allowed. 0 leaves it out",
    )
    near: str | None = Field(default=None, exclude=True, description="The id of an experiment to stay near, or 'best'")
    near_count: int | None = Field(
        default=None, ge=1, exclude=True, description="How many recipes are near it; by default, all"
    )
    new_only: bool = Field(default=False, exclude=True, description="Test no catalyst that has been made before")
    stock: dict[str, Annotated[float, Field(ge=0)]] = Field(
        default={},
        exclude=True,
        description="By element or solid precursor: the most grams of it in all the new samples together",
    )
    batch_mass: float | None = Field(
        default=None, exclude=True, description="The grams in one sample, by which the stock is counted"
    )
    candidates: Any = Field(
        default=None, exclude=True, description="A sheet or a DataFrame of the only recipes to choose from"
    )


def request_for(size: int, **settings: Any) -> Request:
    """A request from flat keywords. Those that are not fields of `Request` are settings of the strategy."""
    general = {name: settings.pop(name) for name in Request.model_fields if name in settings}
    if isinstance(general.get("reference"), str):
        general["reference"] = general["reference"].strip().upper()
    own: dict[str, Any] = {}
    for name, value in {**general.pop("settings", {}), **settings}.items():
        outer, dot, inner = name.partition(".")
        own[outer] = {**dict(own.get(outer) or {}), inner: value} if dot else value
    return validated(Request, general | {"size": size, "settings": own}, Request.subject)


@dataclass(frozen=True, eq=False)
class Proposal:
    """A generation that is not yet accepted."""

    recipes: Recipes  # in run order
    predictions: Mapping[str, Prediction] = field(default_factory=dict)  # by outcome; none before there is a model
    remarks: tuple[str, ...] = ()  # for the user, such as why there are fewer recipes than asked for
    settings: Mapping[str, Any] = field(default_factory=dict)  # every one, defaults included; filled in afterwards
    evaluation: "DataFrame | None" = None  # of an optimal design: each term's power and aliases
    is_too_small: bool = False  # to estimate all its terms
    memory: Mapping[str, Any] = field(default_factory=dict)  # JSON data that the strategy wants back next time
    reasons: Sequence[str] = ()  # for each recipe, why the strategy chose it
    places: Sequence[int] = ()  # for each recipe, that of its sample in the generation; filled in afterwards
