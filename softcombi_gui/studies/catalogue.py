"""The case studies and their settings. Each study's module, which is slow to import, has `run(settings)`."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.jobs import Job
from softcombi_gui.settings import validated

if TYPE_CHECKING:
    from softcombi_gui.studies.result import StudyResult


class StudySettings(BaseModel):
    """The settings that every case study has."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: int = Field(0, ge=0, title="Seed", description="Another seed makes up other data")


class PreferencesSettings(StudySettings):
    """Whose taste in films to learn, and from which ratings."""

    data: str | None = Field(
        None,
        title="MovieLens folder",
        description="A folder with u.data and u.item from MovieLens 100k",
        json_schema_extra={"unset": "Made-up ratings"},
    )
    user: int = Field(1, ge=1, title="User")
    known: int = Field(10, ge=2, title="First ratings", description="What is known of the user while they are new")
    neighbours: int = Field(10, ge=1, title="Similar users", description="How many stand in for a new user")


class LocalisationSettings(StudySettings):
    """The robot's scanner, and how often to try finding it."""

    cost: Literal["L2", "L1"] = Field("L2", title="Cost", description="Squared or absolute error of the beams")
    noise: float = Field(1, ge=0, le=20, title="Noise (%)", description="Of each range, as a share of its length")
    trials: int = Field(5, ge=1, le=1000, title="Trials", description="Each has a new map and a new pose")


class AutomatonSettings(StudySettings):
    """The size of the fuzzy automaton, and the budget for tuning it."""

    rules: Literal[2, 4, 8] = Field(2, title="Rules", description="For each type of cell")
    evaluations: int = Field(60_000, ge=1_000, le=10**7, title="Evaluations", description="For each system")

    @field_validator("rules", mode="before")
    @classmethod
    def _parse_rules(cls, value: Any) -> Any:
        """The command line gives text, which pydantic does not convert for a Literal."""
        return int(value) if isinstance(value, str) and value.isdecimal() else value


class DistributionSettings(StudySettings):
    """The size of the transportation problem, and how tight its capacities are."""

    sources: int = Field(5, ge=1, le=30, title="Sources")
    sinks: int = Field(6, ge=1, le=30, title="Sinks")
    room: float = Field(3, gt=0, le=100, title="Capacity", description="A link's usual capacity over its even share")


@dataclass(frozen=True)
class Study:
    """An entry of the catalogue. `name` is also that of the module that runs it."""

    name: str
    title: str
    summary: str
    settings: type[StudySettings]

    def running(self, values: Mapping[str, Any]) -> "Job[StudyResult]":
        """Check the settings, and return the job that runs the study with them."""
        settings = validated(self.settings, values, f"The {self.name} study")
        job: Job[StudyResult] = import_module(f"softcombi_gui.studies.{self.name}").run(settings)
        return job


STUDIES = {
    study.name: study
    for study in (
        Study("preferences", "Film preferences", "The GA learns a user's taste in films.", PreferencesSettings),
        Study(
            "localisation", "Robot localisation", "Annealing finds a robot from one laser scan.", LocalisationSettings
        ),
        Study(
            "automaton",
            "Fuzzy automaton",
            "Differential evolution tunes cells to imitate chemistry.",
            AutomatonSettings,
        ),
        Study(
            "distribution",
            "Distribution",
            "A gradient network and the GA seek the cheapest flow.",
            DistributionSettings,
        ),
    )
}


def study_named(name: str) -> Study:
    if name not in STUDIES:
        raise SoftCombiError(f"There is no case study '{name}'.", suggest(name, STUDIES))
    return STUDIES[name]
