"""The Gaussian process as a scikit-learn estimator, for any table of numbers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.jobs import Job, drain
from softcombi_gui.models.gp.covariance import Structure
from softcombi_gui.models.gp.process import fit_gaussian_process


class GaussianProcessEstimator(RegressorMixin, BaseEstimator):
    """Matérn 5/2 with a length scale for each column, on a scale of the output that the data chooses."""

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
            structure = Structure.plain(X.shape[1])
            self.process_ = yield from fit_gaussian_process(
                structure, self.scaler_.transform(X), y, rng.random(len(y)), rng
            )
        _, noise, warp = self.process_.setting
        self.left_out_ = warp.value(self.process_.left_out[0])
        self.noise_ = float(np.mean(self._spread(warp.latent(y), np.sqrt(noise))))

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The median, and with `return_std` the standard deviation of the noise-free value."""
        check_is_fitted(self)
        with single_threaded_blas():
            view = self.process_.view(self.scaler_.transform(validate_data(self, X, reset=False, dtype=float)))
        median = self.process_.setting.warp.value(view.mean)
        return (median, self._spread(view.mean, np.sqrt(view.variance))) if return_std else median

    def _spread(self, latent: Any, deviation: Any) -> Any:
        warp = self.process_.setting.warp
        return (warp.value(latent + deviation) - warp.value(latent - deviation)) / 2
