"""The Gaussian process's idea of which points behave alike.

Columns come in blocks, each with a weight. The covariance is a Matérn 5/2 in the weighted distance over some blocks,
plus a sum of main effects over others, plus the products of pairs of those effects.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Ints


class Role(IntEnum):
    DISTANCE = 0
    EFFECT = 1
    NUISANCE = 2  # an effect on the measurement that is not the recipe's, and is left out of predictions


class Family(NamedTuple):
    """Blocks that are alike before there is data. The logs of their weights share a prior, and learn it together."""

    role: Role
    weight: float  # the typical weight
    doubt: float  # how far the family's log weight may be from that
    variety: float  # how far a block's may be from its family's


@dataclass(frozen=True, eq=False)
class Structure:
    """Columns are in the order of their roles."""

    families: tuple[Family, ...]
    family_of: Ints  # for each block
    block_of: Ints  # for each column

    @classmethod
    def plain(cls, columns: int) -> "Structure":
        """A length scale for each column of about [0, 1]."""
        return cls((Family(Role.DISTANCE, 4 / max(columns, 1), 1.5, 1.5),), np.zeros(columns, int), np.arange(columns))

    @cached_property
    def priors(self) -> Floats:
        """(3, blocks): each block's log weight, doubt and variety."""
        return (
            np.array([(np.log(f.weight), f.doubt, f.variety) for f in self.families]).reshape(-1, 3)[self.family_of].T
        )

    @cached_property
    def parts(self) -> tuple[slice, slice, slice]:
        """The columns of each role."""
        roles = np.array([family.role for family in self.families], int)[self.family_of[self.block_of]]
        first, second = np.searchsorted(roles, [Role.EFFECT, Role.NUISANCE])
        return slice(0, first), slice(first, second), slice(second, None)


@dataclass(frozen=True, eq=False)
class Covariance:
    structure: Structure
    scales: Floats  # for each column, the root of its weight
    local: float  # the variance of the Matérn part
    pairs: float  # the weight of the pairs

    LEVEL = 1.0  # the variance of the unknown mean

    def between(self, left: Floats, right: Floats) -> Floats:
        """For points that are already multiplied by `scales`."""
        far, effects, nuisance = self.structure.parts
        matrix = matern(distances(left[:, far], right[:, far]))[0]
        matrix *= self.local
        matrix += self.LEVEL
        if effects.stop > effects.start:
            main = left[:, effects] @ right[:, effects].T
            matrix += main
            main *= main
            main *= self.pairs
            matrix += main
        if left.shape[1] > nuisance.start:
            matrix += left[:, nuisance] @ right[:, nuisance].T
        return matrix

    def variance(self, points: Floats) -> Floats:
        _, effects, nuisance = self.structure.parts
        main = squares(points[:, effects])
        return self.local + self.LEVEL + main + self.pairs * main**2 + squares(points[:, nuisance])


def squares(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def distances(left: Floats, right: Floats) -> Floats:
    """√5 times the distance of each pair."""
    matrix = left @ (-10 * right.T)
    matrix += 5 * squares(left)[:, None]
    matrix += 5 * squares(right)
    return np.asarray(np.sqrt(np.abs(matrix, out=matrix), out=matrix))


def matern(reach: Floats) -> tuple[Floats, Floats]:
    """The correlation at `distances`, and exp(-distance), which its slope needs."""
    decay = np.exp(-reach)
    correlation = reach * (1 / 3)
    correlation += 1
    correlation *= reach
    correlation += 1
    correlation *= decay
    return correlation, decay
