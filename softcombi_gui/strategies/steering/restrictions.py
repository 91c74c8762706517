"""What the next recipe of a generation must keep besides the design, given the recipes that are in it already."""

import numpy as np

from softcombi_gui.arrays import Flags, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.search.moves import fresh, mutate, sample
from softcombi_gui.strategies.choosers import FixedColumns
from softcombi_gui.strategies.request import Request
from softcombi_gui.strategies.steering.picks import UserPicks
from softcombi_gui.strategies.steering.stock import Stock

N_VARIANTS = 256


class Restrictions:
    """New catalysts only, the stock, and with a list of `candidates` the number of samples."""

    def __init__(
        self, space: Space, history: History, request: Request, picks: UserPicks, rng: np.random.Generator
    ) -> None:
        candidates = picks.candidates
        self._space = space
        self._request = request
        self._rng = rng
        self._columns = space.design.sample_columns
        self._most_samples = None if candidates is None else request.samples
        self.is_active = bool(request.new_only or request.stock) or self._most_samples is not None
        made = history.rows(np.isin(history.states, ("pending", "measured")) & self.is_active)
        self._made = {*self._samples(made.planned), *self._samples(made.recipes)}
        if request.new_only and request.samples == 0:
            raise SoftCombiError("New catalysts only are asked for, and no new sample is allowed.", "Drop either.")
        self.stock = None
        if request.stock:
            some = sample(space, N_VARIANTS, rng) if candidates is None else candidates
            self.stock = Stock(request.stock, picks.weigh, some[:1])
            thinnest = self.stock.thinned(space, some, rng) if candidates is None else some
            self._least = self.stock.used_by(thinnest).min(axis=0)

    def allowed(self, recipes: Recipes, placed: Recipes) -> Flags:
        """Which of the recipes may join those that are `placed`."""
        allowed = np.ones(len(recipes), bool)
        if not self.is_active or not len(recipes):
            return allowed
        samples = self._samples(recipes)
        new = self._new_samples(placed)
        at_hand = np.array([key in self._made or key in new for key in samples])
        if self._request.new_only:
            allowed &= [key not in self._made for key in samples]
        if self._most_samples is not None and len(new) >= self._most_samples:
            allowed &= at_hand
        if self.stock:
            used = self.stock.used_by(placed[list(new.values())]).sum(axis=0)
            places = self._request.size - len(placed)
            if self._request.samples is not None:
                places = min(places, self._request.samples - len(new))
            needs = self.stock.used_by(recipes)
            for allowance in self.stock.allowances(used, self._least, max(places, 1)):
                affordable = allowed & (at_hand | (needs <= allowance).all(axis=1))
                if affordable.any():
                    break
            allowed = affordable
        return allowed

    def is_fair(self, recipe: Recipes, placed: Recipes) -> bool:
        """Whether one recipe, a matrix of one row, may join with no more than its fair share of the stock."""
        # An empty recipe always takes a fair share, so `allowed` does not fall back on all that is left.
        pair = np.vstack([recipe, np.zeros_like(recipe)]) if self.stock else recipe
        return bool(self.allowed(pair, placed)[0])

    def variants(self, recipes: Recipes, fixed: FixedColumns | None) -> Recipes:
        """Legal recipes that keep the fixed columns, to choose from where these will not do: like them, and random."""
        space = self._space.freezing(fixed.columns) if fixed else self._space
        rng = self._rng
        parents = recipes[rng.integers(len(recipes), size=N_VARIANTS)]
        drawn = fixed.candidates(self._space, rng, N_VARIANTS, parents[:0]) if fixed else sample(space, N_VARIANTS, rng)
        found = np.vstack([mutate(space, parents, rng, 2, reach=0.3), drawn])
        if self.stock:
            found = np.vstack([found, self.stock.thinned(space, np.vstack([parents, found]), rng)])
        return fresh(found, set())

    def overdrawn(self, recipes: Recipes) -> list[str]:
        """A remark for each element of which the chemist's own choices take more than the stock."""
        if not self.stock:
            return []
        used = self.stock.used_by(recipes[list(self._new_samples(recipes).values())]).sum(axis=0)
        return [
            f"The new samples hold {grams:.3g} g of {name}, and the stock is {cap:g} g."
            for name, grams, cap in zip(self.stock.names, used, self.stock.grams, strict=True)
            if grams > cap * (1 + 1e-6)
        ]

    def _samples(self, recipes: Recipes) -> list[bytes]:
        return recipe_keys(recipes[:, self._columns])

    def _new_samples(self, recipes: Recipes) -> dict[bytes, int]:
        """A row for each sample that is yet to be made."""
        return {key: row for row, key in enumerate(self._samples(recipes)) if key not in self._made}
