"""Fantasies: imagined outcomes of the experiments that are chosen but not yet run.

Conditioning the posterior on them is what keeps a batch from picking the same peak twice (Snoek, Larochelle and Adams,
2012, section 3.3). All fantasies share one covariance, so each new experiment costs one more row of a Cholesky factor.
"""

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.models.gp.covariance import squared_norms
from softcombi_gui.models.response_model import Posterior, ResponseModel

MOST_FANTASISED = 250  # experiments; later ones still raise the incumbent, but no longer shrink the variance


class Fantasies:
    """One response's posterior, conditioned on noise-free fantasy values at the chosen recipes.

    They are noise-free because, with noise, near copies of a chosen recipe would still look worth a run.
    """

    def __init__(self, model: ResponseModel, count: int) -> None:
        self.model = model
        self._chosen: Posterior | None = None
        self._inverse_cholesky = np.empty((0, 0))  # of the posterior covariance of the chosen recipes
        self._deviates = np.empty((count, 0))  # (fantasies, chosen): the standard normal behind each fantasy value

    def conditioned(self, posterior: Posterior) -> tuple[Floats, Floats]:
        """The (fantasies, recipes) mean, and the (recipes,) variance."""
        mean, variance, _ = self._conditioned(posterior)
        return mean, variance

    def add(self, posterior: Posterior, deviates: Floats) -> Floats:
        """Fantasise one more recipe, from a deviate for each fantasy. Returns its (fantasies, 1) latent values."""
        mean, variance, loadings = self._conditioned(posterior)
        if len(self._inverse_cholesky) < MOST_FANTASISED:
            grown = np.pad(self._inverse_cholesky, (0, 1))
            grown[-1] = np.append(-loadings[0] @ self._inverse_cholesky, 1) / np.sqrt(variance[0] + 1e-8)
            self._inverse_cholesky = grown
            self._deviates = np.column_stack([self._deviates, deviates])
            self._chosen = Posterior.joined([self._chosen, posterior]) if self._chosen else posterior
        return np.asarray(mean + np.sqrt(variance[0]) * deviates[:, None])

    def _conditioned(self, posterior: Posterior) -> tuple[Floats, Floats, Floats]:
        """Also the (recipes, chosen) loadings: how far each recipe's mean moves with each deviate."""
        chosen = self._chosen or posterior.rows(slice(0))
        loadings = self.model.covariance(posterior, chosen) @ self._inverse_cholesky.T
        mean = posterior.mean + self._deviates @ loadings.T
        return mean, np.maximum(posterior.variance - squared_norms(loadings), 1e-12), loadings
