"""A model of an objective's own measured values, for where the formula of its responses' models fails.

The surrogate models each response apart. Where their errors cancel in the formula, as when a run with more conversion
has less selectivity, the formula of their estimates is biased, and far too uncertain.
"""

from dataclasses import replace

import numpy as np

from softcombi_gui.design.nodes.results import Objective, Response
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.aims import responses_in
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.relaxation import design_with
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import Surrogate, fit_response_models

NAME = "aim_as_measured"
BETTER = 0.5  # its leave-one-out error must be below this share of the formula's


def fit_direct_model(
    observations: Observations, surrogate: Surrogate, spec: ModelSpec, seed: int
) -> Job[Surrogate | None]:
    """None unless the aim combines responses, and a model of its own predicts it much better."""
    outcome = observations.aim.outcome
    if outcome is None or len(responses_in(observations.design, outcome)) < 2:
        return None
    direct = yield from fit_response_models(_as_response(observations), spec, seed)
    direct_errors = np.abs(direct.leave_one_out()[NAME].value - observations.values)
    formula_errors = np.abs(surrogate.leave_one_out()[outcome].value - observations.values)
    both = np.isfinite(direct_errors + formula_errors)
    return direct if direct_errors[both].sum() < BETTER * formula_errors[both].sum() else None


def _as_response(observations: Observations) -> History:
    """The history with the aim as its only response."""
    aim = observations.aim.objective
    objective = Objective(goal=aim.goal, value=aim.value, formula=NAME)
    design = design_with(observations.design, responses=(Response(name=NAME),), objectives=(objective,), limits=())
    values = observations.values[:, None]
    censored = np.zeros(values.shape, bool)
    return replace(observations.history, design=design, responses=values, below_detection=censored, predictions={})
