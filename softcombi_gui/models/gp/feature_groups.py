"""The aspects of a recipe that a response may follow: amounts, presence, the sums of sections, options and so on."""

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.models.features import Features, descriptor_table, inherited, option_rows
from softcombi_gui.models.gp.embeddings import element_likeness, option_likeness

TYPICAL = 256
FURTHEST = 100  # ranges outside the design: earlier data from further off would leave distances all rounding error


class Aspects:
    """Gives named tables with a row for each recipe. `blocks[name]` are the widths of the parts that get a weight."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._features = Features(space)
        self._mixed = np.flatnonzero(space.mixed)
        self._settings = np.flatnonzero(~space.mixed & ~space.is_choice)
        self._switched = np.flatnonzero(inherited(space, "selectable") & ~space.is_choice)
        self.typical = _typical(space)
        self._sections = self._section_sums()
        elements = [space.design.factors[column] for column in self._mixed]
        self._periodic = element_likeness([getattr(element, "symbol", "") or element.name for element in elements])
        choices = self._features.choices.items()
        self._tables = {
            "option": {column: np.eye(len(choice.options) + 1) for column, choice in choices},
            "descriptor": {column: descriptor_table(choice)[1] for column, choice in choices},
            "name": {
                column: np.pad(option_likeness(choice.option_names), ((0, 1), (0, 0))) for column, choice in choices
            },
        }
        self.blocks = {name: [1] * table.shape[1] for name, table in self(self.typical).items()}
        self.blocks["periodic"] = [self._periodic.shape[1]]
        for name in ("option", "name"):
            self.blocks[name] = [table.shape[1] for table in self._tables[name].values() if table.size]
        # How many of its blocks are at work in one recipe.
        present = space.present(self.typical).mean(axis=0)
        self.active = {name: float(len(widths)) for name, widths in self.blocks.items()}
        self.active |= dict.fromkeys(("amount", "root", "periodic"), float(present[self._mixed].sum()))
        self.active["presence"] = float(present[self._switched].sum())
        self.factors = float(present.sum()) + self._sections.shape[1] / 2

    def __call__(self, recipes: Recipes) -> dict[str, Floats]:
        shares = np.clip(self._features.shares(recipes), -FURTHEST, FURTHEST)
        amounts = shares[:, self._mixed]
        settings = shares[:, self._settings]
        roots = np.sqrt(np.maximum(amounts, 0))
        sums = np.fmax(recipes, 0) @ self._sections
        found = {
            "amount": amounts,
            "root": roots,  # the first per cent of a promoter often counts for more than the tenth
            "presence": self.space.present(recipes)[:, self._switched].astype(float),
            "periodic": roots @ self._periodic,
            "section": np.minimum(sums, FURTHEST),
            "setting": settings,
        }
        for name, tables in self._tables.items():
            rows = [table[option_rows(recipes[:, column], len(table))] for column, table in tables.items()]
            found[name] = np.hstack(rows) if rows else recipes[:, :0]
        return found

    def _section_sums(self) -> Floats:
        """(factors, sections): how much there is of each section. Where only one member can be present, its dose."""
        members = self.space.layout.members
        found = {}
        for row in np.flatnonzero((members["column"] < 0) & (members["parent"] >= 0) & (members["mixed"] > 0)):
            inside = members["column"][row : members["end"][row]]
            columns = inside[inside >= 0]
            weights = np.zeros(self.space.width)
            weights[columns] = 1 / self.space.high[columns] if members["most"][row] == 1 else 1
            if len(columns) > 1:
                found[tuple(columns)] = weights / ((np.fmax(self.typical, 0) @ weights).max() or 1)
        return np.reshape(list(found.values()), (-1, self.space.width)).T


def _typical(space: Space) -> Recipes:
    """Rows whose columns, one by one, vary about as legal recipes do. They set scales, and are not legal."""
    rng = np.random.default_rng(0)
    factors = space.factors
    evenly = rng.permuted(np.tile((np.arange(TYPICAL) + 0.5) / TYPICAL, (2, space.width, 1)), axis=2).transpose(0, 2, 1)
    chance = _chances(space)
    log = np.asarray(factors["is_log"], bool)
    values = np.floor(evenly[0] * (space.high + 1))
    values = np.where(space.is_choice, values, space.low + evenly[0] * (space.high - space.low))
    values[:, log] = space.low[log] * (space.high[log] / space.low[log]) ** evenly[0][:, log]
    for top in np.unique(factors["top"][space.mixed]):
        own = factors["top"] == top
        spare = space.layout.members["high"][top] / factors["scale"][own] - chance[own] @ space.low[own]
        mean = np.maximum(spare, 1e-9) / max(chance[own].sum(), 1)
        span = (space.high - space.low)[own]
        shared = space.low[own] - mean * np.log1p(evenly[0][:, own] * np.expm1(-span / mean))
        values[:, own] = np.where(log[own], values[:, own], shared)
    present: Flags = evenly[1] < np.maximum(chance, 2 / TYPICAL)
    return np.where(present, values, np.where(space.mixed, 0, np.nan))


def _chances(space: Space) -> Floats:
    """Roughly how often each factor is present."""
    members = space.layout.members
    chance = np.ones(len(members))
    for row in np.flatnonzero(members["column"] < 0):
        children = members["parent"] == row
        picked = np.clip(children.sum() / 2 + 0.25, members["fewest"][row], 0.9 * members["most"][row])
        chance[children] = chance[row] * np.where(members["selectable"][children], picked / children.sum(), 1)
    return chance[members["column"] >= 0]
