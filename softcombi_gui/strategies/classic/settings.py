"""Every setting of the classic strategy."""

from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from softcombi_gui.search.selection import Rule
from softcombi_gui.settings import FrozenSettings

MOST_INDIVIDUALS = 5_000
MOST_BREEDINGS = 200

# The best that Valero (2010) found.
THESIS = {
    "first_generations": 20,
    "retraining": "keep-better",
    "reduction": 0.3,
    "internal_generations": 0,
    "mutation": "uniform",
    "mutation_probability": 0.05,
    "genes": 1,
    "crossover": "confidence",
    "crossover_probability": 1.0,
    "alpha": 0.9,
    "parent_ratio": 0.1,
    "survival": "children",
    "selection": "roulette",
    "elite": 0.0,
}
_RULES = {"universal": "Stochastic universal sampling", "rank-space": "Rank-space"}


def _setting(default: Any, title: str, description: str, words: dict[str, Any] | None = None, **limits: Any) -> Any:
    return Field(default, title=title, description=description, json_schema_extra=words, **limits)


class ClassicSettings(FrozenSettings):
    """A preset fills in the settings that are not given."""

    subject: ClassVar[str] = "The classic strategy"

    preset: Literal["recommended", "thesis"] = _setting(
        "recommended", "Preset", "The thesis's own settings, or ones that need fewer experiments"
    )
    first_generations: int = _setting(
        50, "Random first generations", "The first generation is the most diverse of so many", ge=1, le=1000
    )
    use_model: bool = _setting(
        True, "Use a model", "Without one there are no internal generations, and every child goes to the lab"
    )
    retraining: Literal["afresh", "keep-better", "keep-retrained"] = _setting(
        "afresh",
        "Retraining",
        "Fit the campaign's model afresh on all results, or go on training one perceptron on the newest generation",
        {"labels": {"keep-better": "Keep the better network", "keep-retrained": "Keep the retrained network"}},
    )
    virtual_population: int | None = _setting(
        None,
        "Virtual population",
        "The individuals that breed; unless set, it follows from the reduction ratio",
        {"unset": "From the ratio"},
        ge=2,
        le=MOST_INDIVIDUALS,
    )
    reduction: float = _setting(
        0.75, "Reduction ratio", "The share of the virtual population that does not go to the lab", ge=0, le=0.99
    )
    internal_generations: int = _setting(
        6,
        "Internal generations",
        "Generations bred on predictions for each one that goes to the lab; one is always bred",
        ge=0,
        le=MOST_BREEDINGS,
    )
    internal_growth: Literal["fixed", "linear", "exponential"] = _setting(
        "fixed", "Their growth", "With each lab generation their number stays, grows by as many again, or doubles"
    )
    mutation: Literal["uniform", "non-uniform"] = _setting(
        "uniform", "Mutation", "A mutated gene takes any value, or a step that shrinks as the campaign goes on"
    )
    horizon: int = _setting(
        12, "Horizon", "The lab generation by which non-uniform steps have shrunk to their least", ge=2, le=10_000
    )
    mutation_probability: float = _setting(
        0.4, "Mutation probability", "The chance that an individual is mutated, and so not crossed", ge=0, le=1
    )
    genes: int = _setting(1, "Genes to mutate", "The changes in one mutation", ge=1, le=1000)
    crossover: Literal["confidence", "blend"] = _setting(
        "confidence",
        "Crossover",
        "Towards the confidence interval of the best individuals, or a blend with one of them",
        {"labels": {"confidence": "Confidence intervals", "blend": "Blend (BLX-α)"}},
    )
    crossover_probability: float = _setting(
        1.0, "Crossover probability", "The chance that an individual that is not mutated is crossed", ge=0, le=1
    )
    alpha: float = _setting(
        0.5, "α of the interval", "What the confidence interval leaves out: more explores further", gt=0, lt=1
    )
    blend: float = _setting(0.5, "α of the blend", "How far past its parents a blended child may fall", ge=0, le=10)
    parent_ratio: float = _setting(
        0.05, "Parent ratio", "The share of best individuals that guide the crossover; at least two", gt=0, le=1
    )
    survival: Literal["children", Rule] = _setting(
        "rank-space",
        "Survival",
        "Children replace their parents, or both compete under a selection rule",
        {"labels": {"children": "Children only", **_RULES}},
    )
    selection: Rule = _setting(
        "rank-space", "Selection", "How the virtual population is reduced to the lab's generation", {"labels": _RULES}
    )
    elite: float = _setting(0.2, "Elite share", "The share of places that go by fitness alone", ge=0, le=1)
    pressure: float = _setting(
        2.0, "Ranking pressure", "In a ranking, the best one's chance over the average chance", ge=1, le=2
    )
    entrants: int = _setting(3, "Tournament size", "The individuals that meet in one tournament", ge=1, le=1000)
    patience: int = _setting(
        3, "Converged after", "The search has converged after so many generations with no gain", ge=1, le=1000
    )
    tolerance: float = _setting(
        0.005, "Least gain", "A gain counts when it is above this share of the range of the results", ge=0, le=1
    )

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, values: Any) -> Any:
        return THESIS | values if isinstance(values, dict) and values.get("preset") == "thesis" else values

    def population(self, size: int) -> int:
        """The virtual population behind a lab generation of this size."""
        return max(size, 2, self.virtual_population or min(round(size / (1 - self.reduction)), MOST_INDIVIDUALS))

    def breedings(self, cycle: int) -> int:
        """The generations to breed in this cycle, counted from 1 for the first that has results to breed from."""
        growth = {"fixed": 1, "linear": cycle, "exponential": 2 ** (cycle - 1)}[self.internal_growth]
        return int(min(max(self.internal_generations * growth, 1), MOST_BREEDINGS))

    def reach(self, cycle: int) -> float:
        """A mutation's step as a share of the gene's range; 1 for any value."""
        return 1.0 if self.mutation == "uniform" else max(0.5 * max(1 - cycle / self.horizon, 0) ** 2, 0.01)
