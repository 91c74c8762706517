"""A plain line on how a recipe compares with the experiments before it. It needs no model."""

from collections.abc import Sequence

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.cores import row_blocks
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.insight.ingredients import distances, holding, ingredients_of, positions, shares

# distances within which a recipe is close to a good one, or like it
NEAR = 0.45
RELATED = 1.2
MOST_LEADERS = 30


def full_reasons(history: History, recipes: Recipes, reasons: Sequence[str]) -> list[str]:
    """Each of a strategy's reasons, followed by how its recipe compares with the experiments so far."""
    pairs = zip(reasons, comparisons(history, recipes), strict=True)
    return [". ".join(filter(None, pair)) for pair in pairs]


def comparisons(history: History, recipes: Recipes) -> list[str]:
    """What is like, and what is new, in each recipe beside those that have been run; "" while none has."""
    run = history.rows((history.states == "measured") | (history.states == "failed"))
    if not len(run):
        return [""] * len(recipes)
    past = _EarlierExperiments(run)
    return [line for block in row_blocks(len(recipes), 256) for line in past.explain(recipes[block])]


class _EarlierExperiments:
    def __init__(self, run: History) -> None:
        self.run = run
        self.space = compile_design(run.design)
        self.ingredients = ingredients_of(self.space)
        self.held = holding(self.space, run.recipes)
        self.together = self.held.T.astype(np.float32) @ self.held.astype(np.float32)
        self.places = positions(self.space, run.recipes)
        self.leaders = run.ranking[: min(max(len(run.ranking) // 4, 1), MOST_LEADERS)]
        self.least = np.fmin.reduce(run.recipes)
        self.most = np.fmax.reduce(run.recipes)
        # Later entries win, so a key leads to the best of the experiments that share it.
        order = [*range(len(run)), *run.ranking[::-1]]
        self.by_recipe = {
            key: row
            for made in (run.planned, run.recipes)
            for key, row in zip(recipe_keys(made[order]), order, strict=True)
        }
        samples = run.planned[order][:, run.design.sample_columns]
        retested = 0 < samples.shape[1] < self.space.width
        self.by_sample = dict(zip(recipe_keys(samples), order, strict=True)) if retested else {}

    def explain(self, recipes: Recipes) -> list[str]:
        gaps = distances(positions(self.space, recipes), self.places)
        samples = recipe_keys(recipes[:, self.run.design.sample_columns])
        lines = []
        for recipe, key, sample, held, gap in zip(
            recipes, recipe_keys(recipes), samples, holding(self.space, recipes), gaps, strict=True
        ):
            if key in self.by_recipe:
                lines.append(f"Repeats {self._named(self.by_recipe[key])}")
                continue
            if sample in self.by_sample:
                row = self.by_sample[sample]
                kinship = f"tests the sample of {self._named(row)} again: {self._changes(row, recipe, held)}"
            else:
                kinship = self._kinship(recipe, held, gap)
            parts = [part for part in (kinship, self._novelty(recipe, held)) if part]
            line = "; ".join(parts) or self._gap(gap)
            lines.append(line[0].upper() + line[1:])
        return lines

    def _named(self, row: int) -> str:
        best = len(self.leaders) and row == self.leaders[0]
        return f"{self.run.ids[row]}{' (best so far)' if best else ''}"

    def _kinship(self, recipe: Floats, held: Flags, gap: Floats) -> str:
        if not len(self.leaders):
            return ""
        row = self.leaders[gap[self.leaders].argmin()]
        swapped = (held != self.held[row]).sum()
        # In a small design every recipe is near every other, so a good one must also be nearer than most.
        if gap[row] > min(RELATED, np.median(gap)) + 1e-6 or swapped > 2:
            return ""
        relation = "close to" if gap[row] <= NEAR and not swapped else "like"
        return f"{relation} {self._named(row)}: {self._changes(row, recipe, held)}"

    def _changes(self, row: int, recipe: Floats, held: Flags) -> str:
        """The two plainest differences from an experiment."""
        space = self.space
        old = self.run.recipes[row]
        added, dropped = (
            " and ".join(self.ingredients[index].name for index in np.flatnonzero(which)[:2])
            for which in (held & ~self.held[row], self.held[row] & ~held)
        )
        parts = []
        if added or dropped:
            parts.append(
                f"{added} in place of {dropped}" if added and dropped else f"adds {added}" if added else f"no {dropped}"
            )
        pair = np.array([old, recipe])
        shifts = np.diff(shares(space, pair), axis=0)[0] * (space.present(pair).all(axis=0) & ~space.is_choice)
        for column in np.argsort(-np.abs(shifts).round(9), kind="stable")[
            : min(2 - len(parts), np.count_nonzero(shifts))
        ]:
            factor = space.design.factors[column]
            if space.mixed[column]:
                parts.append(f"{'more' if shifts[column] > 0 else 'less'} {factor.name}")
            else:
                parts.append(f"{factor.name} {number_text(recipe[column])} {space.design.unit_of(factor.name)}".strip())
        return ", ".join(parts) or "nearly the same"

    def _novelty(self, recipe: Floats, held: Flags) -> str:
        inside = np.flatnonzero(held)
        together = self.together[np.ix_(inside, inside)]
        counts = together.diagonal()
        if not counts.all():
            return "first test of " + " and ".join(self.ingredients[index].name for index in inside[counts == 0][:3])
        if not together.all():
            # Of the new pairs, that of the best-known ingredients is the most notable.
            pair = np.unravel_index((np.outer(counts, counts) * (together == 0)).argmax(), together.shape)
            return "first test of " + " with ".join(self.ingredients[inside[index]].name for index in pair)
        beyond = np.nan_to_num(np.fmax(recipe - self.most, self.least - recipe)) * ~self.space.is_choice
        beyond /= np.fmax(self.space.high - self.space.low, 1e-300)
        column = int(beyond.argmax())
        if beyond[column] < 0.02:
            return ""
        words = ("least", "most") if self.space.mixed[column] else ("lowest", "highest")
        return f"the {words[bool(recipe[column] > self.most[column])]} {self.space.design.factors[column].name} so far"

    def _gap(self, gap: Floats) -> str:
        row = int(gap.argmin())
        if gap[row] > NEAR:
            return "no experiment is near it"
        return f"nearest to {self.run.ids[row]}"
