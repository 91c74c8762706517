import warnings

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.neural_network import MLPRegressor
from sklearn.utils.estimator_checks import check_estimator

from softcombi_gui.models.mlp import perceptron, trainers
from softcombi_gui.models.mlp.backpropagation import activate
from softcombi_gui.models.mlp.network import Network, weight_count
from softcombi_gui.models.mlp.perceptron import Diverged, Perceptron, layers_of


def two_outputs(rows=40):
    inputs = np.random.default_rng(0).random((rows, 3)) * [1, 50, 0.01] + [0, 400, 0]
    first, second, third = ((inputs - inputs.mean(axis=0)) / inputs.std(axis=0)).T
    return inputs, np.column_stack([np.sin(first) + second * third, 80 + 10 * first**2])


def lesson_for(sizes, logistic, rows, missing=0.0):
    rng, count = np.random.default_rng(1), weight_count(sizes)
    targets = rng.normal(size=(rows, sizes[-1]))
    targets[rng.random(targets.shape) < missing] = np.nan
    weights, anchor = rng.normal(size=(2, count))
    inputs = rng.normal(size=(rows, sizes[0]))
    return trainers.TrainingProblem(
        weights, np.array(sizes, np.int64), logistic, inputs, targets, anchor, rng.random(count) / 10
    )


def plain_objective(weights, problem):
    *hidden, last = layers_of(weights, problem.sizes)
    signal = problem.inputs
    for layer in hidden:
        signal = (expit if problem.logistic else np.tanh)(signal @ layer[:-1] + layer[-1])
    squares = np.nansum((signal @ last[:-1] + last[-1] - problem.targets) ** 2) / len(signal)
    return (squares + problem.decay @ (weights - problem.anchor) ** 2) / 2


def finite_differences(problem, step=1e-6):
    nudges = step * np.eye(len(problem.weights))
    ups, downs = ([plain_objective(problem.weights + sign * nudge, problem) for nudge in nudges] for sign in (1, -1))
    return np.subtract(ups, downs) / (2 * step)


def test_the_activations_are_tanh_and_the_logistic():
    values = [*np.linspace(-45, 45, 901), 1e-9, -1e300, 1e300]
    assert [activate(value, False) for value in values] == pytest.approx(np.tanh(values), abs=2e-15)
    assert [activate(value, True) for value in values] == pytest.approx(expit(values), abs=2e-15)


@pytest.mark.parametrize("logistic", [False, True])
@pytest.mark.parametrize("sizes", [(3, 4, 1), (2, 5, 3, 2), (1, 1, 1)])
class TestGradients:
    def test_of_a_batch_match_finite_differences(self, sizes, logistic):
        problem = lesson_for(sizes, logistic, rows=300, missing=0.2)
        gradient = np.empty(len(problem.weights))
        value, _ = trainers.objective(problem, problem.inputs, problem.targets, gradient)
        assert value == pytest.approx(plain_objective(problem.weights, problem))
        assert gradient == pytest.approx(finite_differences(problem), abs=1e-7)

    def test_of_one_sample_match_finite_differences(self, sizes, logistic):
        problem = lesson_for(sizes, logistic, rows=1)
        problem.targets[0, 1:] = np.nan
        expected = problem.weights - 0.1 * finite_differences(problem)
        trainers.sgd(problem, np.zeros(1, np.int64), 0.1, 0.0, np.zeros(len(expected)), np.empty(1))
        assert problem.weights == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("activation", "layers", "trainer", "penalty", "theirs"),
    [
        ("logistic", (4,), "backpropagation", 0, {"solver": "sgd", "batch_size": 1, "momentum": 0}),
        ("tanh", (4, 3), "momentum", 0, {"solver": "sgd", "batch_size": 1, "momentum": 0.8}),
        ("tanh", (5,), "momentum", 0.64, {"solver": "sgd", "batch_size": 1, "momentum": 0.8, "alpha": 0.01}),
        ("tanh", (5, 2), "adam", 0.64, {"solver": "adam", "batch_size": 32, "alpha": 0.32}),
    ],
)
def test_training_matches_scikit_learn_from_the_same_weights(activation, layers, trainer, penalty, theirs):
    inputs, targets = two_outputs(64)
    ours = Perceptron(layers, activation=activation, trainer=trainer, penalty=penalty, shuffle=False, epochs=0)
    start = layers_of(ours.fit(inputs, targets).weights_, ours.sizes_)
    scaled_inputs, scaled_targets = np.hsplit((np.hstack([inputs, targets]) - ours.centres_) / ours.spreads_, [3])

    class FromOurWeights(MLPRegressor):
        def _init_coef(self, *_):
            layer = start[len(self.coefs_)]
            return layer[:-1].copy(), layer[-1].copy()

    settings = {"alpha": 0, "nesterovs_momentum": False, "shuffle": False, "learning_rate_init": 0.02} | theirs
    oracle = FromOurWeights(hidden_layer_sizes=layers, activation=activation, max_iter=8, **settings)
    with warnings.catch_warnings(action="ignore"):
        oracle.fit(scaled_inputs, scaled_targets)

    ours.set_params(epochs=8).fit(inputs, targets)
    for layer, weights, biases in zip(
        layers_of(ours.weights_, ours.sizes_), oracle.coefs_, oracle.intercepts_, strict=True
    ):
        assert layer == pytest.approx(np.vstack([weights, biases]), abs=1e-9)
    assert ours.predict(inputs) == pytest.approx(oracle.predict(scaled_inputs) * ours.spreads_[3:] + ours.centres_[3:])
    if not penalty:
        assert ours.loss_curve_ == pytest.approx(2 * np.array(oracle.loss_curve_))


def test_lbfgs_ends_at_a_minimum_that_scipy_cannot_improve():
    problem = lesson_for((2, 3, 1), False, rows=30)
    gradient, past = np.empty(len(problem.weights)), np.empty((2, trainers.LBFGS_MEMORY, len(problem.weights)))
    first, _ = trainers.objective(problem, problem.inputs, problem.targets, gradient)
    steps, value = trainers.lbfgs(problem, 0, first, gradient, past, np.empty(500))
    assert steps < 200
    assert value < first
    assert value == pytest.approx(minimize(plain_objective, problem.weights, (problem,)).fun, rel=1e-6)


@pytest.mark.parametrize("trainer", ["momentum", "adam", "l-bfgs"])
def test_cutting_training_into_shorter_steps_changes_nothing(trainer, monkeypatch):
    inputs, targets = two_outputs(96)
    whole = Perceptron(trainer=trainer, epochs=20).fit(inputs, targets)
    monkeypatch.setattr(perceptron, "WORK", 1)
    cut = Perceptron(trainer=trainer, epochs=20)
    assert len(list(cut.fit_arrays(inputs, targets))) >= 20
    assert np.array_equal(cut.weights_, whole.weights_)


def test_a_missing_target_leaves_the_other_output_its_row():
    inputs, targets = two_outputs(120)
    gappy = targets.copy()
    gappy[::2, 0] = gappy[1::2, 1] = np.nan
    assert Perceptron((12,), penalty=0.01).fit(inputs, gappy).score(inputs, targets) > 0.9


def test_a_stored_network_answers_alike_and_goes_on_training():
    inputs, targets = two_outputs()
    trained = Perceptron(epochs=5).fit(inputs, targets)
    network = Network.model_validate_json(trained.network("abc", "yz").model_dump_json())
    assert np.array_equal(Perceptron.of(network).predict_arrays(inputs), trained.predict(inputs))
    further = Perceptron(start=network, epochs=5).fit(inputs, targets)
    assert further.loss_curve_[0] < trained.loss_curve_[-1]


def test_too_high_a_rate_is_told_with_a_remedy():
    with pytest.raises(Diverged, match="Lower the rate"):
        Perceptron(trainer="momentum", rate=2).fit(*two_outputs())


def test_it_keeps_the_conventions_of_scikit_learn():
    excused = {"check_supervised_y_no_nan": "NaN is a target that was not measured"}
    check_estimator(Perceptron(epochs=30), expected_failed_checks=excused, on_skip=None)
