"""How well a model predicted results that it had not seen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.models.dataset import Dataset

LEAST_R_SQUARED = 0.05


@dataclass(frozen=True, eq=False)
class Assessment:
    """Its arrays are like `data.targets`, with NaN for a row that was never held out."""

    data: Dataset
    predicted: Floats
    baseline: Floats  # the mean of the rows that the model was trained on

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each output. "R²" is the share of a guess's squared error that the model removes."""
        rows = []
        for column, name in enumerate(self.data.output_names):
            residuals = self.predicted[:, column] - self.data.targets[:, column]
            tested = ~np.isnan(residuals)
            if not tested.any():
                continue
            squares = residuals[tested] ** 2
            baseline_squares = (self.baseline[tested, column] - self.data.targets[tested, column]) ** 2
            r_squared = 1 - squares.mean() / baseline_squares.mean() if baseline_squares.any() else 0.0
            gains = pd.Series(baseline_squares - squares).groupby(self.data.groups[tested]).sum()
            # A gain that chance would give one time in ten is no evidence.
            useful = r_squared > LEAST_R_SQUARED and gains.mean() > 1.3 * gains.sem()
            errors = squares.mean(), squares.mean() ** 0.5, np.abs(residuals[tested]).mean()
            rows.append((name, *errors, r_squared, int(tested.sum()), _verdict(r_squared) if useful else GUESSING))
        return pd.DataFrame(rows, columns=["Response", "MSE", "RMSE", "MAE", "R²", "Tested", "Verdict"])

    @property
    def error(self) -> float:
        """The squared error as a share of a guess's, averaged over the outputs."""
        return float(1 - self.table["R²"].mean())

    @property
    def guesswork(self) -> list[str]:
        """The outputs that the model predicts no better than guessing."""
        return list(self.table.loc[self.table["Verdict"] == GUESSING, "Response"])

    @property
    def warning(self) -> str:
        if not self.guesswork:
            return ""
        return (
            f"For {', '.join(self.guesswork)} this model is no better than guessing the average. Do not rely on its "
            "predictions yet: more results, or less noisy ones, may change that."
        )


GUESSING = "no better than guessing"


def _verdict(r_squared: float) -> str:
    return "predicts closely" if r_squared >= 0.9 else "predicts well" if r_squared >= 0.6 else "shows the trend only"
