"""The settings of the guided strategy."""

from typing import ClassVar, Literal

from pydantic import Field

from softcombi_gui.settings import FrozenSettings, labels


class GuidedSettings(FrozenSettings):
    """What the user can set. The tuned constants are in `tuning.py`."""

    subject: ClassVar[str] = "The guided strategy"

    searcher: Literal["both", "ga", "sa"] = Field(
        default="both",
        title="Searcher",
        description="What looks through the model for promising recipes",
        json_schema_extra=labels({"both": "Both", "ga": "Genetic algorithm", "sa": "Simulated annealing"}),
    )
    exploration: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title="Exploration",
        description="From 0 to 1: more makes the second half of the generation try recipes unlike the best so far. "
        "Automatic raises it when progress stalls",
        json_schema_extra={"unset": "Automatic"},
    )
    generations_left: int | None = Field(
        default=None,
        ge=1,
        le=10_000,
        title="Generations left",
        description="How many you can still run, this one included. The last one does not explore",
        json_schema_extra={"unset": "Not known"},
    )
    population: int = Field(
        default=96, ge=8, le=2000, title="Population", description="Recipes that a search improves at once"
    )
    steps: int = Field(
        default=6,
        ge=1,
        le=500,
        title="Steps",
        description="Generations of the GA, and moves of the annealer, in each search",
    )
    cooling: Literal["exponential", "proportional", "logarithmic"] = Field(
        default="exponential", title="Cooling", description="How the annealer's temperature falls"
    )
