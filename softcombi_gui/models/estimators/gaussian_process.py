"""The Gaussian process as a scikit-learn estimator, for any table of numbers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.jobs import Job, drain
from softcombi_gui.models.gp.covariance import KernelStructure
from softcombi_gui.models.gp.process import fit_gaussian_process


class GaussianProcessEstimator(RegressorMixin, BaseEstimator):
    """A rational-quadratic kernel with a lengthscale for each column, and a warped output."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """X is (rows, columns) and y is (rows,)."""
        drain(self.fitting(X, y))
        return self

    def fitting(self, X: Any, y: Any) -> Job[None]:
        X, y = validate_data(self, X, y, y_numeric=True, dtype=float)
        y = y.astype(float)
        rng = np.random.default_rng(self.random_state)
        self.scaler_ = MinMaxScaler().fit(X)
        with single_threaded_blas():
            structure = KernelStructure.plain(X.shape[1])
            self.process_ = yield from fit_gaussian_process(
                structure, self.scaler_.transform(X), y, rng.random(len(y)), rng
            )
        _, noise, warp = self.process_.hyperparameters
        self.held_out_ = warp.value(self.process_.leave_one_out[0])
        self.noise_ = float(np.mean(self._unwarped_sd(warp.latent(y), np.sqrt(noise))))

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The median, and with `return_std` the standard deviation of the noise-free value."""
        check_is_fitted(self)
        with single_threaded_blas():
            posterior = self.process_.posterior(
                self.scaler_.transform(validate_data(self, X, reset=False, dtype=float))
            )
        median = self.process_.hyperparameters.warp.value(posterior.mean)
        return (median, self._unwarped_sd(posterior.mean, np.sqrt(posterior.variance))) if return_std else median

    def _unwarped_sd(self, latent: Any, deviation: Any) -> Any:
        warp = self.process_.hyperparameters.warp
        return (warp.value(latent + deviation) - warp.value(latent - deviation)) / 2
