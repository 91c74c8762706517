"""The groups of features that a response may depend on.

amount       each component of a mixture, as a share of its range
root         the square root of that: the first per cent of a promoter often counts for more than the tenth
presence     1 where an element that may be left out is there
periodic     the roots, projected on an embedding of the periodic table
property     the same, on one of the elements' properties
structure    the same, on one of the components' molecular fingerprints
section      the sum of each section of a mixture
setting      each condition, as a share of its range
option       each choice, one-hot
descriptor   the descriptors of the chosen options
name         an embedding of the chosen options' names
fingerprint  one of their molecular fingerprints
metal        one of their elements' properties, where each is the formula of a metal, its oxide or its salt
"""

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.periodic import NON_METALS, is_metal_compound, symbols_in
from softcombi_gui.design.space import Space
from softcombi_gui.models.features import Features, descriptor_table, inherited, option_rows
from softcombi_gui.models.gp.embeddings import name_embedding, periodic_embedding, property_embedding
from softcombi_gui.models.gp.molecules import fingerprint_embedding

N_TYPICAL = 256
OPTION_GROUPS = ("option", "descriptor", "name", "fingerprint", "metal")
FURTHEST = 100  # ranges outside the design: earlier data from further off would leave distances all rounding error


class FeatureGroups:
    """Turns recipes into a (recipes, columns) table for each group.

    `blocks[group]` are the widths of its runs of columns that share a lengthscale. `active_blocks[group]` is how many
    of those are at work in a typical recipe, and `active_factors` is how many factors are.
    """

    def __init__(self, space: Space, periodic_lengthscales: tuple[float, float]) -> None:
        self.space = space
        self._features = Features(space)
        self._mixed = np.flatnonzero(space.mixed)
        self._settings = np.flatnonzero(~space.mixed & ~space.is_choice)
        self._selectable = np.flatnonzero(inherited(space, "selectable") & ~space.is_choice)
        self.typical = _typical(space)
        self._sections = self._section_sums()
        elements = [space.design.factors[column] for column in self._mixed]
        formulas = [getattr(element, "symbol", "") or element.name for element in elements]
        self._embeddings = {
            "periodic": periodic_embedding(formulas, periodic_lengthscales),
            "property": property_embedding(formulas),
            "structure": fingerprint_embedding([getattr(element, "smiles", "") for element in elements]),
        }
        self._option_tables: dict[str, dict[int, Floats]] = {name: {} for name in OPTION_GROUPS}
        for column, choice in self._features.choices.items():
            for name, table in zip(OPTION_GROUPS, _option_tables(choice), strict=True):
                self._option_tables[name][column] = table

        self.blocks = {name: [1] * table.shape[1] for name, table in self(self.typical).items()}
        self.blocks |= {name: [embedding.shape[1]] for name, embedding in self._embeddings.items()}
        for name in set(OPTION_GROUPS) - {"descriptor"}:
            self.blocks[name] = [table.shape[1] for table in self._option_tables[name].values() if table.size]

        frequency = space.present(self.typical).mean(axis=0)
        self.active_blocks = {name: float(len(widths)) for name, widths in self.blocks.items()}
        self.active_blocks |= dict.fromkeys(("amount", "root", *self._embeddings), float(frequency[self._mixed].sum()))
        self.active_blocks["presence"] = float(frequency[self._selectable].sum())
        # A section's sum mostly repeats its members' amounts, so it counts as half a factor.
        self.active_factors = float(frequency.sum()) + self._sections.shape[1] / 2

    def __call__(self, recipes: Recipes) -> dict[str, Floats]:
        shares = np.clip(self._features.shares(recipes), -FURTHEST, FURTHEST)
        amounts = shares[:, self._mixed]
        roots = np.sqrt(np.maximum(amounts, 0))
        groups = {
            "amount": amounts,
            "root": roots,
            "presence": self.space.present(recipes)[:, self._selectable].astype(float),
            **{name: roots @ embedding for name, embedding in self._embeddings.items()},
            "section": np.minimum(np.fmax(recipes, 0) @ self._sections, FURTHEST),
            "setting": shares[:, self._settings],
        }
        for name, tables in self._option_tables.items():
            rows = [table[option_rows(recipes[:, column], len(table))] for column, table in tables.items()]
            groups[name] = np.hstack(rows) if rows else recipes[:, :0]
        return groups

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


def _option_tables(choice: Choice) -> list[Floats]:
    """A table for each of `OPTION_GROUPS`, with a row for each option and a last one for none."""
    embeddings = [
        name_embedding(choice.option_names),
        fingerprint_embedding([option.smiles for option in choice.options]),
        property_embedding([name if _has_one_metal(name) else "" for name in choice.option_names]),
    ]
    padded = [np.pad(embedding, ((0, 1), (0, 0))) for embedding in embeddings]
    return [np.eye(len(choice.options) + 1), descriptor_table(choice)[1], *padded]


def _has_one_metal(name: str) -> bool:
    """The mean of several metals' properties describes none of them."""
    return is_metal_compound(name) and len(set(symbols_in(name)) - set(NON_METALS)) == 1


def _typical(space: Space) -> Recipes:
    """A Latin hypercube whose columns, one by one, vary about as legal recipes do. It sets scales, and is not legal."""
    factors = space.factors
    strata = np.tile((np.arange(N_TYPICAL) + 0.5) / N_TYPICAL, (2, space.width, 1))
    for_value, for_presence = np.random.default_rng(0).permuted(strata, axis=2).transpose(0, 2, 1)
    chance = _presence_chances(space)
    log = np.asarray(factors["is_log"], bool)
    options = np.floor(for_value * (space.high + 1))
    values = np.where(space.is_choice, options, space.low + for_value * (space.high - space.low))
    values[:, log] = space.low[log] * (space.high[log] / space.low[log]) ** for_value[:, log]
    for top in np.unique(factors["top"][space.mixed]):
        # Components that share a total each follow a truncated exponential distribution.
        own = factors["top"] == top
        spare = space.layout.members["high"][top] / factors["scale"][own] - chance[own] @ space.low[own]
        mean = np.maximum(spare, 1e-9) / max(chance[own].sum(), 1)
        span = (space.high - space.low)[own]
        amounts = space.low[own] - mean * np.log1p(for_value[:, own] * np.expm1(-span / mean))
        values[:, own] = np.where(log[own], values[:, own], amounts)
    present: Flags = for_presence < np.maximum(chance, 2 / N_TYPICAL)
    return np.where(present, values, np.where(space.mixed, 0, np.nan))


def _presence_chances(space: Space) -> Floats:
    """Roughly how often each factor is present."""
    members = space.layout.members
    chance = np.ones(len(members))
    for row in np.flatnonzero(members["column"] < 0):
        children = members["parent"] == row
        # If all selections are equally likely, about half of the members are in one, or nearly as many as may be.
        picked = np.clip(children.sum() / 2 + 0.25, members["fewest"][row], 0.9 * members["most"][row])
        chance[children] = chance[row] * np.where(members["selectable"][children], picked / children.sum(), 1)
    return chance[members["column"] >= 0]
