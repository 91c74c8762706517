"""Output warping: a monotone map from a response to a latent scale on which it looks Gaussian.

The map is Johnson's SU transform (an inverse hyperbolic sine), fitted with the other hyperparameters as in the warped
Gaussian process of Snelson, Rasmussen and Ghahramani (2003).
"""

from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Floats


@dataclass(frozen=True)
class Warp:
    """Linear within `width` of `pivot` and logarithmic beyond; then `centre` and `spread` standardise the result."""

    pivot: float = 0.0
    width: float = 1.0
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def standardising(cls, values: Floats, pivot: float, width: float) -> "Warp":
        """The warp that gives these values a latent mean of 0 and variance of 1."""
        transformed = np.arcsinh((values - pivot) / width)
        return cls(pivot, width, float(transformed.mean()), float(transformed.std()) or 1.0)

    def latent(self, values: Floats) -> Floats:
        return (np.arcsinh((values - self.pivot) / self.width) - self.centre) / self.spread

    def value(self, latent: Floats) -> Floats:
        """The inverse of `latent`."""
        return self.pivot + self.width * np.sinh(np.clip(latent * self.spread + self.centre, -50, 50))

    def log_jacobian(self, values: Floats) -> float:
        """The sum of log(d latent / d value), which makes likelihoods under different warps comparable."""
        return -float(np.log(np.hypot(values - self.pivot, self.width) * self.spread).sum())
