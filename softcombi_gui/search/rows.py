"""Running a kernel over the rows of a population, on every core where that pays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from softcombi_gui.arrays import Recipes
from softcombi_gui.cores import in_parallel, row_blocks
from softcombi_gui.design.space import Space

BLOCK_WORK = 20_000  # members × rows: about a millisecond, against tens of microseconds to wake a thread


def new_seed(rng: np.random.Generator) -> int:
    """A 63-bit seed for the kernels' random streams."""
    return int(rng.bit_generator.random_raw()) >> 1


def run_row_kernel(
    rows_kernel: Callable[..., None], space: Space, rng: np.random.Generator, count: int, *arguments: Any
) -> None:
    """Call `rows_kernel(layout, seed, start, stop, *arguments)` on blocks of `count` rows, in parallel."""
    seed = new_seed(rng)
    blocks = row_blocks(count, max(BLOCK_WORK // len(space.layout.members), 1))
    in_parallel(lambda block: rows_kernel(space.move_layout, seed, block.start, block.stop, *arguments), blocks)


def as_rows(space: Space, recipes: Recipes) -> Recipes:
    """The recipes as a writable C-ordered float matrix. Kernels check no bounds, and recompile for any other kind."""
    rows = np.require(recipes, float, ["C", "W"])
    if rows.ndim != 2 or rows.shape[1] != space.width:
        raise ValueError(f"Expected recipes of shape (n, {space.width}), not {rows.shape}.")
    return rows
