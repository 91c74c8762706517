"""The colours of charts. A mark names its role, so that a measurement looks the same wherever it is drawn."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from softcombi_gui.arrays import Floats

Role: TypeAlias = Literal["measured", "predicted", "good", "bad", "highlight", "faint", "ink"]

# After Okabe and Ito, and legible on light and dark alike. "ink" has no entry: it is the colour of the text around.
COLOURS = {
    "measured": "#2B8CD6",
    "predicted": "#E69F00",
    "good": "#009E73",
    "bad": "#D55E00",
    "highlight": "#CC79A7",
    "faint": "#8892A0",
}
# For series that only have to be told apart, in order of use.
CATEGORICAL: tuple[Role, ...] = ("measured", "predicted", "good", "highlight")
# Where more must be told apart, and none stands for a role.
DISTINCT = (*(COLOURS[role] for role in CATEGORICAL), COLOURS["bad"], "#7B52AB", "#56D0E0", "#8C564B")
# Five stops of viridis (van der Walt and Smith, CC0), which reads alike with any colour vision and in grey.
_VIRIDIS = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])


def role_colour(role: Role, ink: str) -> str:
    """The role's colour as #RRGGBB, where `ink` is that of the text around the chart."""
    return ink if role == "ink" else COLOURS[role]


def viridis(fractions: Floats) -> NDArray[np.uint8]:
    """(…, RGB): a colour for each fraction, from dark at 0 to bright at 1."""
    stops = np.linspace(0, 1, len(_VIRIDIS))
    channels = [np.interp(fractions, stops, channel) for channel in _VIRIDIS.T]
    return np.stack(channels, axis=-1).astype(np.uint8)
