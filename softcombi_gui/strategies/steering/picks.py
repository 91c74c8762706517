"""What the chemist has already decided about the recipes of a generation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from softcombi_gui.arrays import Floats, Recipes

Weigh: TypeAlias = Callable[[Recipes], Mapping[str, Floats]]  # the grams of each element in one sample of each recipe


@dataclass(frozen=True, eq=False)
class UserPicks:
    """With a series, one recipe stands for all the tests of its sample, and a place is that of the sample."""

    candidates: Recipes | None = None  # the only recipes to choose from; they may be off the steps
    kept: Mapping[int, Floats] = field(default_factory=dict)  # by place
    own: Mapping[str, Floats] = field(default_factory=dict)  # by id: stored, and waiting for a place in the reactor
    rejected: Sequence[Floats] = ()  # neither these nor their close neighbours are wanted
    passed_over: Sequence[Floats] = ()  # seen in an earlier draft, and not to be shown again
    weigh: Weigh | None = None  # if the mass of a sample is given
