import numpy as np
import pytest

from softcombi_gui.jobs import drain
from softcombi_gui.models.mlp.perceptron import Perceptron
from softcombi_gui.models.mlp.transfer import FineTunedNetwork, TransferEnsemble, with_new_inputs

POINTS = np.random.default_rng(0).random((300, 3))


def reaction(points, hotter=0.0):
    return np.tanh(6 * (points[:, 0] + hotter) * points[:, 1] - 2) + np.sin(5 * points[:, 2]) * points[:, 1]


@pytest.fixture(scope="module", params=["tanh", "logistic"])
def network(request):
    trained = Perceptron((12, 6), activation=request.param, penalty=0.0005, epochs=800).fit(POINTS, reaction(POINTS))
    return trained.network("abc", "y")


def test_retraining_finds_a_shift_and_a_new_scale_from_few_results(network):
    def related(points):
        return 40 + 7 * reaction(points, hotter=0.25)

    retrained = FineTunedNetwork(network, 0, adaptation_penalty=0.001).fit(POINTS[:14], related(POINTS[:14]))
    afresh = Perceptron().fit(POINTS[:14], related(POINTS[:14]))
    unexplained = [1 - model.score(POINTS, related(POINTS)) for model in (retrained, afresh)]
    assert unexplained[0] < min(0.02, unexplained[1] / 4)


def test_a_transfer_is_used_where_it_helps_whatever_the_order_of_the_columns(network):
    columns = np.column_stack([POINTS[:, ::-1], np.random.default_rng(1).random(300)])
    transfer = TransferEnsemble(network, "cba", "y").fit(columns[:20], reaction(POINTS[:20], 0.1))
    assert transfer.helped_
    assert transfer.score(columns, reaction(POINTS, 0.1)) > 0.97


def test_a_transfer_that_hurts_is_not_used(network):
    unrelated = 3 * POINTS[:, 2] - POINTS[:, 0] + (POINTS[:, 1] - 0.5) ** 2
    transfer = TransferEnsemble(network, "abc", "y").fit(POINTS[:20], unrelated[:20])
    assert not transfer.helped_
    assert transfer.score(POINTS, unrelated) > 0.95


def test_a_network_recast_for_other_inputs_gives_the_same_answers(network):
    predictions = Perceptron.of(network).predict_arrays(POINTS)
    for inputs, tolerance in ((POINTS[:, ::-1] * [5, -2, 0.1] + 300, 1e-9), (np.exp(POINTS), 0.02)):
        moved = drain(with_new_inputs(network, POINTS, inputs, "pqr"))
        assert np.abs(Perceptron.of(moved).predict_arrays(inputs) - predictions).mean() < tolerance
