"""A scale on which a response looks Gaussian."""

from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Floats


@dataclass(frozen=True)
class Warp:
    """Linear within `width` of `pivot` and logarithmic beyond (Johnson's SU), then standardised."""

    pivot: float = 0.0
    width: float = 1.0
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def standardising(cls, values: Floats, pivot: float, width: float) -> "Warp":
        bent = np.arcsinh((values - pivot) / width)
        return cls(pivot, width, float(bent.mean()), float(bent.std()) or 1.0)

    def latent(self, values: Floats) -> Floats:
        return (np.arcsinh((values - self.pivot) / self.width) - self.centre) / self.spread

    def value(self, latent: Floats) -> Floats:
        return self.pivot + self.width * np.sinh(np.clip(latent * self.spread + self.centre, -50, 50))

    def log_slope(self, values: Floats) -> float:
        """The sum of the logs of d latent / d value, which makes likelihoods on different scales comparable."""
        return -float(np.log(np.hypot(values - self.pivot, self.width) * self.spread).sum())
