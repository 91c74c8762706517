"""Generations as experimental blocks, so that drift of the rig is not taken for the effect of a factor.

Each generation lies in its own part of the design, so any shift between generations also looks like an effect of the
recipe. Only comparisons within a block are free of that.
"""

from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Ints
from softcombi_gui.experiments.history import History

SMALLEST_BLOCK = 6  # results; a block of one would leave nothing to compare
MOST_BLOCKS = 40
MAY_BE_DRIFT = (
    "The results differ between generations, but within one no pattern stands out from noise yet."
    " That may be progress or drift of the rig: repeat an early recipe to find out."
)


def generation_blocks(generations: Ints) -> Ints:
    """The block of each result, counted from 0: its generation, with small ones joined to those that follow."""
    _, which, counts = np.unique(generations, return_inverse=True, return_counts=True)
    smallest = max(SMALLEST_BLOCK, len(generations) // MOST_BLOCKS)
    blocks = np.zeros(len(counts), np.int64)
    filled = 0
    for place, count in enumerate(counts[:-1]):
        filled += count
        if filled >= smallest and counts[place + 1 :].sum() >= smallest:
            blocks[place + 1 :] += 1
            filled = 0
    return np.asarray(blocks[which])


def with_block_covariate(history: History) -> History:
    """The history with each result's block as a covariate, which a model then keeps apart from the recipe."""
    blocks = generation_blocks(history.generations[history.usable])
    if not blocks.any():
        return history
    labels = np.full(len(history), None, object)
    labels[history.usable] = [f"block {block}" for block in blocks]
    # No covariate of the user's can have an empty name.
    return replace(history, covariates={**history.covariates, "": labels})
