"""Generations as experimental blocks, so that drift of the rig is not taken for the effect of a factor.

Each generation lies in its own part of the design, so any shift between generations also looks like an effect of the
recipe. Only comparisons within a block are free of that.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.experiments.history import Z_90, History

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


def repeats_rule_out_drift(gains: Floats, blocks: Ints, recipes: Ints) -> bool:
    """Whether recipes that were run in several blocks followed less than half of the shift between those blocks.

    The arrays have an entry for each result, and `recipes` is equal for repeats. The quietest block's scatter, which
    also holds the differences between recipes, is a cautious stand-in for the noise.
    """
    results = pd.DataFrame({"gain": gains / (np.abs(gains).max() or 1)})
    by_block = results["gain"].groupby(blocks)
    results["level"] = by_block.transform("median")
    within_recipe = results - results.groupby(recipes).transform("mean")
    squares = float((within_recipe["level"] ** 2).sum())
    if squares < 1e-12:
        return False
    slope = within_recipe["level"] @ within_recipe["gain"] / squares
    return bool(slope + Z_90 * by_block.std().min() / np.sqrt(squares) < 0.5)


def with_block_covariate(history: History) -> History:
    """The history with each result's block as a covariate, which a model then keeps apart from the recipe."""
    blocks = generation_blocks(history.generations[history.usable])
    if not blocks.any():
        return history
    labels = np.full(len(history), None, object)
    labels[history.usable] = [f"block {block}" for block in blocks]
    # No covariate of the user's can have an empty name.
    return replace(history, covariates={**history.covariates, "": labels})
