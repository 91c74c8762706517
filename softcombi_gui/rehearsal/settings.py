"""What a rehearsal compares."""

from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from softcombi_gui.experiments.history import History
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.settings import FrozenSettings
from softcombi_gui.strategies.registry import NOT_OPTIMISING, STRATEGIES
from softcombi_gui.strategies.request import MOST_RECIPES, StrategyName

LabKind: TypeAlias = Literal["example", "model", "made-up"]
GENERATIONS = 6  # of the largest size, unless the experiments are given
MOST_EXPERIMENTS = 20_000


class RehearsalSettings(FrozenSettings):
    """Each strategy plays each size. Random picking always plays too, as the baseline."""

    subject: ClassVar[str] = "A rehearsal"

    lab: LabKind | None = Field(None, description="By default the first of these that there is")
    strategies: tuple[StrategyName, ...] = Field(
        tuple(name for name in STRATEGIES if name not in NOT_OPTIMISING), min_length=1, description="Those to compare"
    )
    sizes: tuple[Annotated[int, Field(ge=1, le=MOST_RECIPES)], ...] = Field(
        (12,),
        min_length=1,
        max_length=8,
        title="Generation sizes",
        description="One or more to compare, such as 8 24",
    )
    experiments: int | None = Field(
        None,
        ge=1,
        le=MOST_EXPERIMENTS,
        title="Experiments",
        description=f"In each campaign; by default, {GENERATIONS} generations of the largest size",
    )
    campaigns: int = Field(8, ge=1, le=1000, title="Campaigns", description="For each plan: more average out luck")
    seed: int = Field(0, ge=0, title="Seed")
    jobs: int = Field(0, ge=0, le=10_000, description="Worker processes; 0 for as many as there are cores")


def usual_size(history: History | None, example: str | None) -> int:
    """That of a campaign's latest generations, or one that suits an example."""
    if history is not None and history.last_generation:
        return min(history.usual_size, MOST_RECIPES)
    return EXAMPLES[example].size if example in EXAMPLES else RehearsalSettings().sizes[0]
