"""Occupancy grids, and laser scans of them by ray casting. Lengths are in cells, and headings in degrees."""

import math
from itertools import pairwise

import numpy as np

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.compiled import lean_kernel
from softcombi_gui.cores import in_parallel, row_blocks

WIDTH = 100
HEIGHT = 60
BEAM_ANGLES = np.radians(np.linspace(-135, 135, 46))


def random_floor_plan(rng: np.random.Generator) -> Flags:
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
    furniture = rng.integers([2, 2, 2, 2], [WIDTH - 6, HEIGHT - 6, 7, 7], (20, 4))
    for x, y, wide, deep in furniture:
        blocks_corridor = south - deep - 2 <= y <= north + 2
        if not blocks_corridor:
            walls[x : x + wide, y : y + deep] = True
    return walls


def scan_ranges(walls: Flags, poses: Floats) -> Floats:
    """(poses, beams): how far each beam goes from each (x, y, heading). The map's border must be occupied."""
    ranges = np.empty((len(poses), len(BEAM_ANGLES)))
    poses = np.ascontiguousarray(poses)
    beams = np.column_stack([np.cos(BEAM_ANGLES), np.sin(BEAM_ANGLES)])
    in_parallel(lambda rows: _cast_beams(walls, poses[rows], beams, ranges[rows]), row_blocks(len(poses), 128))
    return ranges


@lean_kernel
def _cast_beams(walls: Flags, poses: Floats, beams: Floats, ranges: Floats) -> None:
    """Fill `ranges`. `beams` is (beams, 2): each one's unit vector, relative to the heading."""
    for row in range(len(poses)):
        x = poses[row, 0]
        y = poses[row, 1]
        heading = math.radians(poses[row, 2])
        cos = math.cos(heading)
        sin = math.sin(heading)
        for beam in range(len(beams)):
            along = beams[beam, 0]
            across = beams[beam, 1]
            ranges[row, beam] = _cast_ray(walls, x, y, cos * along - sin * across, sin * along + cos * across)


@lean_kernel
def _cast_ray(walls: Flags, x: float, y: float, dx: float, dy: float) -> float:
    """The distance from (x, y), in the direction of the unit vector (dx, dy), to the first occupied cell.

    It steps from one cell's edge to the next, by the grid traversal of Amanatides and Woo (1987).
    """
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
            next_column += per_column
            column += 1 if dx >= 0 else -1
        else:
            travelled = next_row
            next_row += per_row
            row += 1 if dy >= 0 else -1
    return travelled
