"""Turning predictions at legal recipes into a picture of filled contours, and its colour scale."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import LinearNDInterpolator
from scipy.spatial import KDTree

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.charts.axes import nice_ticks
from softcombi_gui.charts.colours import viridis
from softcombi_gui.charts.marks import Image, Mark, Points, Text
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.formatting import significant_text

PIXELS = 360
BANDS = 12
FAINTEST = 0.2
FOG = np.array([214, 218, 224])


@dataclass(frozen=True)
class ColourScale:
    """Bands of colour between two values. The better end is the bright one."""

    aim: Aim
    low: float
    high: float

    def bands(self, values: Floats) -> Ints:
        shares = (np.nan_to_num(values, nan=self.low) - self.low) / ((self.high - self.low) or 1)
        return np.asarray(np.clip(shares * BANDS, 0, BANDS - 1).astype(int))

    @property
    def palette(self) -> np.ndarray:
        gains = self.aim.gain(np.linspace(self.low, self.high, BANDS))
        return viridis((gains - gains.min()) / (np.ptp(gains) or 1))

    def picture(
        self, values: Floats, support: Floats, left: float, bottom: float, width: float, height: float
    ) -> Image:
        """Blank where a value is NaN, and faded where it has little support."""
        strength = np.round((FAINTEST + (1 - FAINTEST) * np.nan_to_num(support)) * 40)[..., None] / 40
        # Fading to one grey, not to the background: on a dark page, faint would look like poor.
        colours = strength * self.palette[self.bands(values)] + (1 - strength) * FOG
        pixels = np.dstack([colours, 255 * ~np.isnan(values)]).astype(np.uint8)
        return Image(pixels, left, bottom, width, height)

    def points(self, x: Floats, y: Floats, values: Floats, rows: Ints) -> list[Mark]:
        """Measurements in the same colours. Where several fall on one spot, the best is on top."""
        bands = self.bands(values)
        palette = self.palette
        order = sorted(np.unique(bands), key=lambda band: int(palette[band, 1]))
        return [
            Points(x[these], y[these], "measured", "", rows[these], 8, colour="#" + palette[band].tobytes().hex())
            for band, these in ((band, bands == band) for band in order)
        ]

    def key(self, left: float, bottom: float, height: float) -> list[Mark]:
        values = np.linspace(self.low, self.high, BANDS * 10)[:, None]
        ticks = nice_ticks(self.low, self.high, 4) if self.high > self.low else [(self.low, significant_text(self.low))]
        return [
            self.picture(values, np.ones_like(values), left, bottom, 0.035, height),
            *(
                Text(left + 0.05, bottom + height * (value - self.low) / ((self.high - self.low) or 1), text, 0)
                for value, text in ticks
            ),
        ]


def between_points(known: Floats, values: Floats, wanted: Floats, reach: float) -> Floats:
    """(wanted, k) from (known, k) in a plane: linear between the known points, and NaN beyond `reach` of them all."""
    gaps, nearest = KDTree(known).query(wanted, distance_upper_bound=reach)
    if np.linalg.matrix_rank(known - known[0], tol=1e-6) < 2:
        return np.asarray(np.vstack([values, np.full(values.shape[1], np.nan)])[nearest])
    # It makes a tiny LAPACK call for each triangle, and on a busy machine each would wait for BLAS's threads.
    with single_threaded_blas():
        interpolated = LinearNDInterpolator(known, values)(wanted)
    return np.where(np.isfinite(gaps)[:, None], interpolated, np.nan)


def line_weights(knots: Floats, wanted: Floats, blend: bool) -> Floats:
    """(wanted, knots): the part of each knot in a value on a line, or all of the nearest where they do not blend."""
    places = np.interp(wanted, knots, np.arange(len(knots)))
    return np.asarray(np.maximum(1 - np.abs((places if blend else places.round())[:, None] - np.arange(len(knots))), 0))
