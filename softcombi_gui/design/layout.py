"""The record types of a compiled design, which is all that the kernels see.

Amounts are whole numbers of quanta: a value times its `scale`, a power of ten that a whole compound or condition
shares. Sums and comparisons on them are exact.
"""

from typing import Any, NamedTuple

import numpy as np

UNBOUNDED = 2**61


def _record(ints: str, floats: str = "") -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in ints.split()] + [(name, np.float64) for name in floats.split()])


# A member, in the order of the file, so that a group's descendants are the rows from it up to its `end`.
#   parent, top: rows of its group (-1 for none) and of its compound or condition
#   column:      its place in a recipe; -1 for a group
#   mixed:       it belongs to a compound
#   optional:    it may be absent while its group is present
#   selectable:  optional by `select` or `optional`, and not merely because 0 is in its range
#   barred:      it has no value to be present with
#   fewest, most: members of a group that is present
#   low, high:   its amount or its sum while present; for a choice, the indices of its options
#   step:        0 where its values are `Layout.levels[first:stop]`
#   is_balance:  it is the balance, or a group that holds it
#   frozen:      moves leave this factor as it is in the parent recipe
MEMBER = _record(
    "parent top end column mixed optional selectable barred fewest most low high step first stop"
    " is_choice is_log is_balance frozen",
    "scale",
)

# A rule, with its terms in `Layout.terms[first:stop]`. `low` and `high` bound a linear sum or a count, and `least` and
# `most` a formula. `source` is its place among the design's rules, where one table of pairs makes many forbids.
RULE = _record("is_forbid is_count is_formula first stop low high source", "least most")

# A forbid's term holds when "`member` is present within low..high" equals `wanted`. A linear rule adds `factor`
# times the member's amount. A count has a term for each element. A formula's terms are in postfix order: `operation`
# is an index of `OPERATIONS`, or else it pushes the `member`'s amount or a `number`.
TERM = _record("member wanted low high factor operation", "number")
OPERATIONS = (
    *(np.add, np.subtract, np.multiply, np.divide, np.power, np.minimum, np.maximum),
    *(np.negative, np.positive, np.abs, np.log, np.exp, np.sqrt),
)
PUSH_MEMBER = -1
PUSH_NUMBER = -2
DEEPEST_STACK = 16
TOLERANCE = 1e-9  # of a formula's value, so that 0.3/0.1 is at least 3


class Layout(NamedTuple):
    """A design as the structured arrays that the compiled kernels read."""

    members: Any
    rules: Any
    terms: Any
    levels: Any
