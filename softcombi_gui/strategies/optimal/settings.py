"""The settings of the optimal strategy."""

from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from softcombi_gui.settings import FrozenSettings, labels

TERM_WORDS = {"main": "Main effects", "interactions": "Interactions", "quadratic": "Quadratic"}
PURPOSES = {
    "screen": {"terms": "main", "criterion": "D"},
    "map": {"terms": "quadratic", "criterion": "I"},
    "optimise": {"terms": "interactions", "criterion": "D"},
}


class OptimalSettings(FrozenSettings):
    """The equation that the generation is to fit, and the runs that check it."""

    subject: ClassVar[str] = "The optimal strategy"

    purpose: Literal["screen", "map", "optimise"] = Field(
        default="screen",
        title="Purpose",
        description="Sets the terms and the criterion: to screen factors, to map a response, or as a start from which "
        "the guided strategy optimises",
        json_schema_extra=labels({"screen": "Screen factors", "map": "Map a response", "optimise": "Optimise"}),
    )
    terms: Literal["main", "interactions", "quadratic"] = Field(
        default="main",
        title="Terms",
        description="What to estimate: main effects, also their interactions in pairs, or also curvature",
        json_schema_extra=labels(TERM_WORDS),
    )
    criterion: Literal["D", "I"] = Field(
        default="D",
        title="Criterion",
        description="D gives the most precise coefficients, and I the most precise predictions",
        json_schema_extra=labels({"D": "D-optimal", "I": "I-optimal"}),
    )
    centre_points: int = Field(
        default=0, ge=0, le=100, title="Centre points", description="Runs at the middle, which show curvature and noise"
    )
    replicates: int = Field(
        default=0, ge=0, le=1000, title="Replicates", description="Runs that repeat another, which show the noise"
    )
    blocks: int = Field(
        default=1,
        ge=1,
        le=50,
        title="Blocks",
        description="Days or batches that the runs are split between, so that their differences bias no effect",
    )
    augment: bool = Field(
        default=True, title="Build on earlier runs", description="Count what has been run, or is in the lab"
    )

    @model_validator(mode="before")
    @classmethod
    def _follow_purpose(cls, values: Any) -> Any:
        return PURPOSES.get(str(values.get("purpose")), {}) | values if isinstance(values, dict) else values
