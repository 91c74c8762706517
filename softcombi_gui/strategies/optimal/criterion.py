"""What an optimal design makes best: the determinant of the information (D), or the mean variance of prediction (I)."""

import numpy as np

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.models.terms import ModelMatrix
from softcombi_gui.strategies.exchange import RIDGE


class Criterion:
    """A model matrix with a fixed effect for each block but one, and the information that there is already."""

    def __init__(self, name: str, model: ModelMatrix, typical: Recipes, block_count: int = 1) -> None:
        """The variance of prediction is averaged over the recipes `typical`."""
        self.name = name
        self.model = model
        self._contrasts = np.vstack([np.eye(block_count - 1), -np.ones(block_count - 1)])
        block_columns = 1 + len(model.sources) + np.arange(block_count - 1)
        self.pairs = np.vstack([model.pairs, np.column_stack([block_columns, 0 * block_columns])])
        self.size = len(self.pairs)
        matrix = self(typical)
        self.moments = matrix.T @ matrix / len(matrix)
        is_block = np.arange(self.size) >= len(model.pairs)
        # A weak prior, so that even too few runs are told from worse ones (DuMouchel and Jones, 1994).
        self.known = RIDGE * (self.moments + np.diag(is_block + 1e-9 * self.moments.diagonal()))

    def __call__(self, recipes: Recipes, blocks: Ints | None = None) -> Floats:
        return self.expanded(self.coded(recipes, blocks))

    def add(self, recipes: Recipes, blocks: Ints | None = None) -> None:
        """Count these runs as made."""
        matrix = self(recipes, blocks)
        self.known = self.known + matrix.T @ matrix

    def coded(self, recipes: Recipes, blocks: Ints | None = None) -> Floats:
        """The model's coded columns, and then those of the blocks. With no blocks, the runs are at their mean."""
        contrasts = np.zeros((len(recipes), self._contrasts.shape[1])) if blocks is None else self._contrasts[blocks]
        return np.ascontiguousarray(np.hstack([self.model.coded(recipes), contrasts]))

    def expanded(self, coded: Floats) -> Floats:
        return np.ascontiguousarray(coded[:, self.pairs[:, 0]] * coded[:, self.pairs[:, 1]])

    def inverse(self, matrix: Floats) -> Floats:
        """Of the information matrix, with these rows of the model matrix added."""
        inverse = np.linalg.inv(self.known + matrix.T @ matrix)
        return np.ascontiguousarray((inverse + inverse.T) / 2)

    def value(self, matrix: Floats) -> float:
        """On the scale of a log determinant. Larger is better."""
        if self.name == "D":
            return float(np.linalg.slogdet(self.known + matrix.T @ matrix)[1])
        return float(-self.size * np.log((self.inverse(matrix) * self.moments).sum()))
