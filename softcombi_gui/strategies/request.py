"""What a strategy is asked for, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import Field

from softcombi_gui.arrays import Recipes
from softcombi_gui.experiments.history import Prediction
from softcombi_gui.settings import FrozenSettings, validated
from softcombi_gui.strategies.registry import DEFAULT_STRATEGY, STRATEGIES

MOST_RECIPES = 2_000
SPREADS = "Spreads the experiments over the design"  # the reason for a recipe before there is anything to learn from

if TYPE_CHECKING:
    StrategyName = str
else:
    StrategyName = Literal[tuple(STRATEGIES)]


class Request(FrozenSettings):
    """All that the user can set for one generation. The generation keeps it, as JSON."""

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
    memory: Mapping[str, Any] = field(default_factory=dict)  # JSON data that the strategy wants back next time
    reasons: Sequence[str] = ()  # for each recipe, why the strategy chose it
