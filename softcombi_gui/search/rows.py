"""Running a kernel over the rows of a population, on every core where that pays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from softcombi_gui.arrays import Recipes
from softcombi_gui.cores import in_parallel, row_blocks
from softcombi_gui.design.space import Space

BLOCK_WORK = 20_000  # members × rows: about a millisecond, against tens of microseconds to wake a thread


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.bit_generator.random_raw()) >> 1


def over_rows(rows_kernel: Callable[..., None], space: Space, rng: np.random.Generator, count: int, *rest: Any) -> None:
    seed = new_seed(rng)
    blocks = row_blocks(count, max(BLOCK_WORK // len(space.layout.members), 1))
    in_parallel(lambda block: rows_kernel(space.layout, seed, block.start, block.stop, *rest), blocks)


def as_rows(space: Space, recipes: Recipes) -> Recipes:
    """The array as kernels take it. They check no bounds, and compile afresh for any other kind of array."""
    rows = np.require(recipes, float, ["C", "W"])
    if rows.ndim != 2 or rows.shape[1] != space.width:
        raise ValueError(f"Expected recipes of shape (n, {space.width}), not {rows.shape}.")
    return rows
