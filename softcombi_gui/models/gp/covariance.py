"""The Gaussian process's idea of which points behave alike.

Columns come in blocks, each with a weight and a role. The covariance is the sum of a broad and a fine kernel, each
rational-quadratic in its own weighted distance, and of linear effects of nuisances.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Ints


class Role(IntEnum):
    BROAD = 0
    FINE = 1
    NUISANCE = 2  # an effect on the measurement that is not the recipe's, and is left out of predictions


class Family(NamedTuple):
    """Blocks that are alike before there is data. The logs of their weights share a prior, and learn it together."""

    role: Role
    weight: float  # the typical weight
    doubt: float  # how far the family's log weight may be from that
    variety: float  # how far a block's may be from its family's


@dataclass(frozen=True, eq=False)
class Structure:
    families: tuple[Family, ...]
    family_of: Ints  # for each block
    block_of: Ints  # for each column

    @classmethod
    def of(cls, families: Sequence[Family], blocks: Sequence[Sequence[int]]) -> "Structure":
        """The families in the order of their roles, and for each the widths of its blocks."""
        widths = [width for family in blocks for width in family]
        family_of = np.repeat(np.arange(len(blocks)), [len(family) for family in blocks])
        return cls(tuple(families), family_of, np.repeat(np.arange(len(widths)), widths))

    @classmethod
    def plain(cls, columns: int) -> "Structure":
        """A length scale for each column of about [0, 1]."""
        return cls.of([Family(Role.BROAD, 3 / columns, 1.5, 1.5)], [[1] * columns])

    @cached_property
    def priors(self) -> Floats:
        """(3, blocks): each block's log weight, doubt and variety."""
        table = np.reshape([(np.log(family.weight), family.doubt, family.variety) for family in self.families], (-1, 3))
        return np.asarray(table[self.family_of].T)

    @cached_property
    def parts(self) -> list[slice]:
        """The columns of each role."""
        roles = np.array([family.role for family in self.families], int)[self.family_of[self.block_of]]
        return [slice(start, stop) for start, stop in pairwise(np.searchsorted(roles, range(len(Role) + 1)))]


@dataclass(frozen=True, eq=False)
class Covariance:
    structure: Structure
    scales: Floats  # for each column, the root of its weight
    heights: Floats  # the variances of the broad and the fine kernel
    level: float  # the variance of the unknown mean

    def between(self, left: Floats, right: Floats) -> Floats:
        """For points that are already multiplied by `scales`."""
        *kernels, nuisance = self.structure.parts
        matrix = left[:, nuisance] @ right[:, nuisance].T
        matrix += self.level
        for part, height in zip(kernels, self.heights, strict=True):
            near = nearness(left[:, part], right[:, part])
            near *= near
            near *= height
            matrix += near
        return matrix

    def variance(self, points: Floats) -> Floats:
        return np.asarray(self.level + self.heights.sum() + squares(points[:, self.structure.parts[-1]]))


def squares(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def nearness(left: Floats, right: Floats) -> Floats:
    """1 / (1 + distance²) for each pair. Its square is a rational-quadratic correlation."""
    matrix = left @ (-2 * right.T)
    matrix += (1 + squares(left))[:, None]
    matrix += squares(right)
    return np.asarray(np.reciprocal(matrix, out=matrix))
