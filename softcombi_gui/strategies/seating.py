"""The places of the recipes that no strategy chooses: those kept, the chemist's own, the reference and the best."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.off_steps import faults
from softcombi_gui.design.reactor import series_of
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.search.moves import fault, is_legal
from softcombi_gui.strategies.request import OWN, Request
from softcombi_gui.strategies.steering.picks import UserPicks


def shared_values(blocks: Mapping[int, int], taken: Mapping[int, Floats], place: int) -> dict[int, float]:
    """By column, the values that a place must have because another in its block is `taken`."""
    return {
        column: float(recipe[column])
        for column, size in blocks.items()
        for other, recipe in taken.items()
        if other // size == place // size
    }


class Seating:
    """`recipes` by place. Each takes the first free place in a block whose shared values it has, or can set."""

    def __init__(
        self, space: Space, history: History, request: Request, blocks: Mapping[int, int], picks: UserPicks
    ) -> None:
        self.recipes = {place: recipe for place, recipe in picks.kept.items() if place < request.size}
        self.repeats: set[int] = set()  # the places of the chemist's own recipes, the reference and the best
        self.reasons: dict[bytes, str] = {}  # by recipe key
        self.remarks: list[str] = []
        self._space = space
        self._size = request.size
        self._blocks = blocks
        self._is_listed = picks.candidates is not None
        copies: Counter[bytes] = Counter()
        for name, recipe in picks.own.items():
            key = recipe_keys(recipe[None])[0]
            copies[key] += 1
            if not self._seat(recipe, OWN, copies[key]):
                cause = f"The generation has no place for your own recipe {name}, with the values that it would share."
                raise SoftCombiError(cause, "Ask for a larger generation, or withdraw the recipe.")
        if request.reference is not None:
            reference = self._reference(history, request.reference)
            if not self._seat(reference, "The reference, to show drift"):
                self.remarks.append("There is no room for the reference.")
        if request.repeat_best:
            ranked = history.planned[history.ranking]
            for best in ranked[self._are_legal(ranked)][:1]:
                if not self._seat(best, "Confirms the best, as asked"):
                    also = " as well as the reference" if request.reference else ""
                    self.remarks.append(f"There is no room to repeat the best recipe{also}.")

    def _reference(self, history: History, name: str) -> Floats:
        ids = history.ids.tolist()
        if name not in ids:
            raise SoftCombiError(f"There is no experiment '{name}' to use as a reference.", suggest(name, ids))
        recipe: Floats = history.planned[ids.index(name)]
        if self._are_legal(recipe[None])[0]:
            return recipe
        if why := fault(compile_design(history.design), recipe):
            raise SoftCombiError(f"The reference {name} is not a legal recipe. {why}", "Choose another experiment.")
        raise SoftCombiError(
            f"The reference {name} is outside the holds or the limit on cost.", "Choose another, or loosen them."
        )

    def _are_legal(self, recipes: Recipes) -> Flags:
        if self._is_listed:
            return np.asarray(~np.any([misses for _, misses in faults(self._space.design, recipes)], axis=0))
        return is_legal(self._space, recipes)

    def _seat(self, recipe: Floats, reason: str, copy: int = 1) -> bool:
        """Give this copy of the recipe a place, unless it has one. False if there is none."""
        places = [place for place, seated in self.recipes.items() if self._is_same(seated, recipe)]
        free = (place for place in range(self._size) if place not in self.recipes and self._fits(recipe, place))
        place = places[copy - 1] if len(places) >= copy else next(free, None)
        if place is None:
            return False
        seated = self.recipes.setdefault(place, recipe)
        self.repeats.add(place)
        self.reasons.setdefault(recipe_keys(seated[None])[0], reason)
        return True

    def _is_same(self, one: Floats, other: Floats) -> bool:
        series = series_of(self._space.design)
        pair = np.delete([one, other], [series.column] if series else [], axis=1)
        return len(set(recipe_keys(pair))) == 1

    def _fits(self, recipe: Floats, place: int) -> bool:
        values = shared_values(self._blocks, self.recipes, place)
        return np.array_equal(recipe[list(values)], list(values.values()), equal_nan=True)
