"""Cross-validating the very model that would drive a campaign's proposals."""

import numpy as np

from softcombi_gui.cores import row_blocks
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.models.dataset import campaign_data
from softcombi_gui.models.estimators.base import output_scaling
from softcombi_gui.models.folds import enough_splits
from softcombi_gui.models.selection.assessment import Assessment
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_response_models


def cross_validate(history: History, spec: ModelSpec, seed: int = 0) -> Job[Assessment]:
    """Fit it from nothing on each split. One seed gives every model the same splits."""
    data = campaign_data(history)
    predicted, baseline = np.full((2, *data.targets.shape), np.nan)
    folds = enough_splits(data.groups, np.random.default_rng(seed))
    for done, (train, test) in enumerate(folds):

        def told(progress: Progress, done: int = done) -> Progress:
            return Progress("Training and testing the model", done, len(folds), progress.detail)

        surrogate = yield from map_progress(fit_response_models(history.rows(data.rows[train]), spec, seed), told)
        baseline[test] = output_scaling(data.targets[train])[0]
        for block in row_blocks(len(test), 256):
            made = surrogate.predict(history.recipes[data.rows[test[block]]])
            for column, name in enumerate(data.output_names):
                predicted[test[block], column] = made[name].value if name in made else np.nan
            yield told(Progress(""))
    return Assessment(data, predicted, baseline)
