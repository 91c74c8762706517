"""Names for the array types that every layer passes around."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Texts: TypeAlias = NDArray[np.object_]

# (recipes, factors), a column for each of `Design.factors`. An element holds its amount and a choice the index
# of its option. What is absent is 0 in a compound and NaN in a condition.
Recipes: TypeAlias = NDArray[np.float64]
