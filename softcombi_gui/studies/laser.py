"""Occupancy maps, and what a laser scanner sees in them. Lengths are in cells, and headings in degrees."""

import math
from itertools import pairwise

import numpy as np

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.compiled import lean_kernel
from softcombi_gui.cores import in_parallel, row_blocks

WIDTH = 100
HEIGHT = 60
BEAMS = np.radians(np.linspace(-135, 135, 46))


def floor_plan(rng: np.random.Generator) -> Flags:
    """(WIDTH, HEIGHT), true where occupied: unequal rooms on both sides of a corridor, with furniture."""
    walls = np.ones((WIDTH, HEIGHT), bool)
    walls[1:-1, 1:-1] = False
    south = int(rng.integers(18, 26))
    north = south + int(rng.integers(8, 12))
    for wall, depth, rooms in ((south, slice(0, south), 3), (north, slice(north, HEIGHT), 4)):
        walls[:, wall] = True
        edges = np.linspace(0, WIDTH - 1, rooms + 1).astype(int)
        edges[1:-1] += rng.integers(-6, 7, rooms - 1)
        for left, right in pairwise(edges):
            walls[right, depth] = True
            door = rng.integers(left + 2, right - 7)
            walls[door : door + 6, wall] = False
    for x, y, wide, deep in rng.integers([2, 2, 2, 2], [WIDTH - 6, HEIGHT - 6, 7, 7], (20, 4)):
        if not south - deep - 2 <= y <= north + 2:
            walls[x : x + wide, y : y + deep] = True
    return walls


def ranges(walls: Flags, poses: Floats) -> Floats:
    """(poses, BEAMS): how far each beam goes from each (x, y, heading). The map's border must be occupied."""
    found = np.empty((len(poses), len(BEAMS)))
    poses = np.ascontiguousarray(poses)
    beams = np.column_stack([np.cos(BEAMS), np.sin(BEAMS)])
    in_parallel(lambda rows: _cast(walls, poses[rows], beams, found[rows]), row_blocks(len(poses), 128))
    return found


@lean_kernel
def _cast(walls: Flags, poses: Floats, beams: Floats, found: Floats) -> None:
    for row in range(len(poses)):
        x = poses[row, 0]
        y = poses[row, 1]
        heading = math.radians(poses[row, 2])
        cos = math.cos(heading)
        sin = math.sin(heading)
        for beam in range(len(beams)):
            along = beams[beam, 0]
            across = beams[beam, 1]
            found[row, beam] = _travel(walls, x, y, cos * along - sin * across, sin * along + cos * across)


@lean_kernel
def _travel(walls: Flags, x: float, y: float, dx: float, dy: float) -> float:
    """Step from one cell's edge to the next until a cell is occupied."""
    column = int(x)
    row = int(y)
    travelled = 0.0
    per_column = 1 / max(abs(dx), 1e-12)
    per_row = 1 / max(abs(dy), 1e-12)
    next_column = (column + 1 - x if dx >= 0 else x - column) * per_column
    next_row = (row + 1 - y if dy >= 0 else y - row) * per_row
    while not walls[column, row]:
        if next_column < next_row:
            travelled = next_column
            next_column = next_column + per_column
            column = column + (1 if dx >= 0 else -1)
        else:
            travelled = next_row
            next_row = next_row + per_row
            row = row + (1 if dy >= 0 else -1)
    return travelled
