"""Results in groups, such as blocks, whole plots or repeats. `groups` has each result's group."""

import numpy as np

from softcombi_gui.arrays import Floats, Ints


def indicators(groups: Ints) -> Floats:
    """(results, groups): 1 where a result is in a group."""
    return np.equal.outer(groups, np.unique(groups)).astype(float)


def group_sums(columns: Floats, groups: Ints) -> Floats:
    """(groups, columns). The groups are numbered from 0."""
    sums = np.zeros((groups.max(initial=-1) + 1, columns.shape[1]))
    np.add.at(sums, groups, columns)
    return sums


def centred(columns: Floats, groups: Ints) -> Floats:
    """The columns less their means within each group."""
    _, numbers, counts = np.unique(groups, return_inverse=True, return_counts=True)
    return np.asarray(columns - (group_sums(columns, numbers) / counts[:, None])[numbers])
