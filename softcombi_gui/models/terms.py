"""The model matrix of a polynomial in a design's factors, with named terms.

Ranges are coded from -1 to 1, and choices by contrasts that sum to zero. The first compound that varies is in Scheffé's
form, in pseudo-components, and stands in for the intercept. Its products with the other factors stand in for their main
effects (Kowalski, Cornell and Vining, 2000). A further compound leaves out its balance, or else its last component.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.nodes.factors import Group
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.space import Space
from softcombi_gui.models.features import Features, may_be_absent, option_rows

Terms = Literal["main", "interactions", "quadratic"]
INTERCEPT = "Intercept"
DEPENDENT = 1e-7  # a column is a combination of others if they leave no more than this share of its length


@dataclass(frozen=True)
class Variable:
    """A factor as the polynomial sees it. A condition that may be absent is two: its amount and its presence."""

    name: str
    column: int  # in a recipe
    kind: Literal["range", "presence", "choice", "component"]
    labels: tuple[str, ...]  # of its coded columns; only a choice has several
    coding: str  # in words
    compound: str = ""


@dataclass(frozen=True)
class ModelTerm:
    """A product of no, one or two variables, and the columns of the model matrix that it takes."""

    name: str
    variables: tuple[Variable, ...]  # a square has the same one twice
    columns: tuple[int, ...]


class ModelMatrix:
    """Call it with recipes for their (recipes, columns) matrix. `labels` names the columns, and `terms` groups them.

    With `typical`, many random legal recipes, it leaves out the columns that no experiment could ever estimate, such as
    the product of two elements that exclude each other. `impossible` then names them.
    """

    def __init__(self, space: Space, terms: Terms, typical: Recipes | None = None) -> None:
        self.space = space
        self._features = Features(space)
        self._least = np.where(may_be_absent(space), 0, space.low)
        self._spans: dict[str, float] = {}  # by compound, what is left to share once each component has its least
        self._compounds = [found for top in space.design.groups if (found := self._components(top))]
        self.mixture = self._compounds[0] if self._compounds else []  # the components in Scheffé's form
        self._conditions = self._condition_variables()
        self.variables = [*(one for compound in self._compounds for one in compound), *self._conditions]
        self._products = self._products_for(terms)
        self.impossible: list[str] = []
        self._keep(None)
        if typical is not None:
            kept = independent_columns(self(typical))
            self.impossible = [label for column, label in enumerate(self.labels) if column not in kept]
            self._keep(set(kept))

    def __call__(self, recipes: Recipes) -> Floats:
        coded = self.coded(recipes)
        return np.asarray(coded[:, self.pairs[:, 0]] * coded[:, self.pairs[:, 1]])

    def coded(self, recipes: Recipes) -> Floats:
        """Ones, and then the variables' columns. Each column of the model is the product of one of their `pairs`."""
        shares = self._features.shares(recipes)
        return np.hstack([np.ones((len(recipes), 1)), *(self._coded(one, recipes, shares) for one in self.variables)])

    @property
    def sources(self) -> list[int]:
        """For each coded column after the ones, its column in a recipe."""
        return [one.column for one in self.variables for _ in one.labels]

    def _keep(self, kept: set[int] | None) -> None:
        """Lay out the columns. Each is the product of two coded ones, of which the first is all ones."""
        starts = np.cumsum([1, *(len(one.labels) for one in self.variables)]).tolist()
        coded = {one: list(enumerate(one.labels, start)) for one, start in zip(self.variables, starts, strict=False)}
        self.terms: list[ModelTerm] = []
        self.labels: list[str] = []
        pairs: list[list[int]] = []
        count = 0
        for variables in self._products:
            first = len(pairs)
            for parts in product(*(coded[one] for one in variables)):
                if kept is None or count in kept:
                    pairs.append([*(place for place, _ in parts), 0, 0][:2])
                    self.labels.append(_product_name([label for _, label in parts]))
                count += 1
            if len(pairs) > first:
                name = _product_name([one.name for one in variables])
                self.terms.append(ModelTerm(name, variables, tuple(range(first, len(pairs)))))
        self.pairs = np.array(pairs)

    def _products_for(self, terms: Terms) -> list[tuple[Variable, ...]]:
        others = [*(one for compound in self._compounds[1:] for one in self._but_slack(compound)), *self._conditions]
        products: list[tuple[Variable, ...]] = [(one,) for one in self.mixture] or [()]
        if terms == "main" or not self.mixture:
            products += [(one,) for one in others]
        if terms == "main":
            return products
        products += [pair for compound in self._compounds for pair in combinations(compound, 2)]
        products += product(self.mixture, others)
        products += [
            (one, other)
            for one, other in combinations(others, 2)
            if one.column != other.column and not (one.compound and one.compound == other.compound)
        ]
        if terms == "quadratic":
            products += [(one, one) for one in others if one.kind == "range" and self._level_count(one.column) > 2]
        return products

    def _but_slack(self, compound: list[Variable]) -> list[Variable]:
        slack = next((one for one in compound if self.space.factors["is_balance"][one.column]), compound[-1])
        return [one for one in compound if one is not slack]

    def _level_count(self, column: int) -> int:
        factor = self.space.factors[column]
        if factor["step"]:
            return int((factor["high"] - factor["low"]) // factor["step"] + 1)
        return int(factor["stop"] - factor["first"])

    def _components(self, top: Group) -> list[Variable]:
        """Those of a compound that vary."""
        space = self.space
        names = [element.name for element in top.elements] if top.tag == "compound" else []
        columns = [space.design.columns[name] for name in names]
        span = float(top.total) - self._least[columns].sum() if columns else 0
        self._spans[top.name] = span
        found = []
        for name, column in zip(names, columns, strict=True):
            least = self._least[column]
            if span > 1e-12 and space.high[column] > least and not space.factors["barred"][column]:
                above = f"({name} − {number_text(least)})" if least else name
                coding = f"{above} / {number_text(round(span, 10))}"
                found.append(Variable(name, column, "component", (name,), coding, top.name))
        return found if len(found) > 1 else []

    def _condition_variables(self) -> list[Variable]:
        space = self.space
        found = []
        for column, factor in enumerate(space.design.factors):
            name = factor.name
            is_optional = may_be_absent(space)[column]
            if space.is_choice[column]:
                levels = [*self._features.choices[column].option_names, *(["absent"] if is_optional else [])]
                labels = tuple(f"{name}: {level}" for level in levels[:-1])
                if labels:
                    found.append(Variable(name, column, "choice", labels, f"1 for that option, −1 for {levels[-1]}"))
            elif not space.mixed[column]:
                if space.high[column] > space.low[column]:
                    coding = f"−1 at {number_text(space.low[column])}, 1 at {number_text(space.high[column])}"
                    coding += ", on a log scale" * bool(self._features.log[column]) + ", 0 if absent" * bool(
                        is_optional
                    )
                    found.append(Variable(name, column, "range", (name,), coding))
                if is_optional:
                    label = f"{name} present"
                    found.append(Variable(label, column, "presence", (label,), "1 if present, −1 if absent"))
        return found

    def _coded(self, variable: Variable, recipes: Recipes, shares: Floats) -> Floats:
        column = variable.column
        values = recipes[:, [column]]
        if variable.kind == "component":
            return np.asarray(
                (np.where(np.isnan(values), 0, values) - self._least[column]) / self._spans[variable.compound]
            )
        if variable.kind == "range":
            return 2 * shares[:, [column]] - 1
        if variable.kind == "presence":
            return np.where(np.isnan(values), -1.0, 1.0)
        count = len(variable.labels)
        # An option that has been retired is at the mean of the others.
        contrasts = np.vstack([np.eye(count), -np.ones(count), np.zeros(count)])
        absent = count if may_be_absent(self.space)[column] else count + 1
        return contrasts[option_rows(np.where(np.isnan(values), absent, values)[:, 0], len(contrasts))]


def independent_columns(matrix: Floats) -> list[int]:
    """The columns that are no linear combination of those before them, by Gram-Schmidt."""
    basis = np.empty((min(matrix.shape), len(matrix)))
    kept: list[int] = []
    for column, values in enumerate(matrix.T):
        known = basis[: len(kept)]
        rest = values - (known @ values) @ known
        rest -= (known @ rest) @ known
        length = np.linalg.norm(rest)
        if len(kept) < len(basis) and length > DEPENDENT * np.linalg.norm(values) + 1e-12:
            basis[len(kept)] = rest / length
            kept.append(column)
    return kept


def _product_name(names: Sequence[str]) -> str:
    if len(names) == 2 and names[0] == names[1]:
        return f"{names[0]}²"
    return " × ".join(names) or INTERCEPT
