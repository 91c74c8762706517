"""A range and a step that hold a column's numbers, and that a chemist would have chosen."""

import math
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np

from softcombi_gui.arrays import Floats

USUAL_STEPS = 50  # in a range, where the numbers are on no grid of their own
MOST_STEPS = 200  # of a grid that the numbers are on
FEW_STEPS = 10  # so coarse a grid is refined, or there may be little left to try


def as_decimal(value: float) -> Decimal:
    return Decimal(f"{value:.10g}")


def round_step(size: float) -> Decimal:
    """The largest of 1, 2 and 5 times a power of ten that is no larger."""
    power = Decimal(1).scaleb(as_decimal(size).adjusted())
    return next(digit * power for digit in (5, 2, 1) if digit * power <= as_decimal(size))


def floor_to(value: float | Decimal, step: Decimal) -> Decimal:
    return (as_decimal(float(value)) / step).to_integral_value(ROUND_FLOOR) * step + 0


def ceil_to(value: float | Decimal, step: Decimal) -> Decimal:
    return (as_decimal(float(value)) / step).to_integral_value(ROUND_CEILING) * step + 0


def common_step(steps: Iterable[Decimal]) -> Decimal:
    """The greatest common divisor of some decimals."""
    steps = list(steps)
    exponent = min(int(step.normalize().as_tuple().exponent) for step in steps)
    return Decimal(math.gcd(*(int(step.scaleb(-exponent)) for step in steps))).scaleb(exponent)


def step_for(values: Floats) -> Decimal:
    """The step of the grid that the values are on, refined if it is coarse; failing that, a round one."""
    distinct = np.unique(values)
    span = float(np.ptp(distinct)) or abs(float(distinct[0])) or 1.0
    usual = round_step(span / USUAL_STEPS)
    if len(distinct) > MOST_STEPS + 1 or not distinct.any():
        return usual
    step = common_step(map(as_decimal, distinct.tolist()))
    if span / float(step) > MOST_STEPS:
        return usual
    if span / float(step) > FEW_STEPS or step == 1:
        return step
    finer = (digit * Decimal(1).scaleb(step.adjusted() - shift) for shift in (0, 1) for digit in (5, 2, 1))
    return next((one for one in finer if one < step and not step % one), usual)
