import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.svm import SVR

from softcombi_gui.jobs import drain
from softcombi_gui.models.estimators.cross_validated import LossCurves
from softcombi_gui.models.estimators.regressors import Adaline, ExtraTrees, RadialBasisNetwork, SupportVectorRegressor
from softcombi_gui.models.mlp.ensemble import PerceptronEnsemble
from softcombi_gui.models.registry import MODELS, model_kind

KINDS = [kind for kind in MODELS if kind != "automatic"]


def estimator_of(kind):
    return model_kind(kind)().estimator(0, (), "")


def hill(rows, seed=0, noise=0.1):
    rng = np.random.default_rng(seed)
    inputs = rng.random((rows, 3))
    return inputs, 2 * inputs[:, 0] + np.sin(4 * inputs[:, 1]) + noise * rng.standard_normal(rows)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_predicts_with_honest_intervals(kind):
    estimator = clone(estimator_of(kind)).fit(*hill(80))
    inputs, truth = hill(600, seed=1)
    mean, deviation = estimator.predict(inputs, return_std=True)
    assert estimator.score(inputs, truth) > (0.6 if kind == "linear" else 0.85)
    assert 0.78 < np.mean(np.abs(mean - truth) < 1.645 * np.hypot(deviation, estimator.noise_)) < 0.99
    assert estimator.predict(inputs + 2, return_std=True)[1].mean() > 2 * deviation.mean()


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "gaussian"])
@pytest.mark.parametrize("rows", [[0, 0, 0], [0, 1, 1], [0, 1, 2]])
def test_three_results_that_are_all_alike_give_a_flat_model(kind, rows):
    inputs, _ = hill(3)
    mean, deviation = estimator_of(kind).fit(inputs[rows], [7.0] * 3).predict(inputs, return_std=True)
    assert mean == pytest.approx([7] * 3, abs=0.1)
    assert np.isfinite(deviation).all()


def test_the_ensemble_is_the_same_on_any_number_of_cores(monkeypatch):
    predictions = []
    for cores in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", cores)
        predictions.append(PerceptronEnsemble().fit(*hill(40)).predict(hill(9, 1)[0], return_std=True))
    assert np.array_equal(*predictions)


def test_the_ensemble_does_not_learn_noise():
    inputs, _ = hill(60)
    ensemble = PerceptronEnsemble().fit(inputs, np.random.default_rng(5).standard_normal(60))
    assert ensemble.predict(hill(300, 1)[0]).std() < 0.4


def test_the_ensemble_learns_from_many_rows_in_batches():
    assert PerceptronEnsemble(kept=1, copies=1).fit(*hill(700)).score(*hill(300, 1, noise=0)) > 0.99


def test_training_reports_its_loss_as_it_falls():
    reports = []
    drain(estimator_of("perceptron").fitting(*hill(50)), reports.append)
    assert isinstance(reports[-1].detail, LossCurves)
    assert all(curve[-1] < curve[0] / 5 for curve in reports[-1].detail.curves)
    assert reports[-1].done == reports[-1].total


def test_adaline_is_least_squares():
    inputs, target = hill(30)
    expected = LinearRegression().fit(inputs, target).predict(inputs)
    assert Adaline(penalty=0).fit(inputs, target).predict(inputs) == pytest.approx(expected, abs=1e-5)


def test_support_vectors_answer_as_scikit_learn_does():
    inputs, target = hill(50)
    ours = SupportVectorRegressor(width=2, penalty=0.5).fit(inputs, target)
    scaled = (inputs - ours.centres_) / ours.spreads_
    machine = SVR(C=2, gamma=1 / (8 * scaled.var(axis=0).sum()), epsilon=0.05, tol=0.01)
    expected = machine.fit(scaled, (target - target.mean()) / target.std()).predict(scaled)
    assert ours.predict(inputs) == pytest.approx(expected * target.std() + target.mean(), abs=0.01)


@pytest.mark.parametrize("rival", [RadialBasisNetwork(width=0.3, penalty=0), ExtraTrees()])
def test_each_output_is_learnt_from_the_rows_that_have_it(rival):
    inputs, target = hill(20)
    targets = np.column_stack([target, -target])
    targets[:8, 0] = np.nan
    known = ~np.isnan(targets)
    assert rival.fit(inputs, targets).predict(inputs)[known] == pytest.approx(targets[known], abs=0.01)
