"""What the manual promises of the Python interface as a whole."""

import inspect

import pytest

import softcombi_gui
from softcombi_gui import Campaign, ModelSpec, Request, SoftCombiError, drain, rehearse, train
from tests.campaign.lab import started


@pytest.mark.parametrize(
    ("function", "keyword"),
    [
        (Campaign.propose, "reference"),
        (Campaign.propose, "exploration"),
        (Campaign.propose, "preset"),
        (Campaign.record, "accept"),
        (Campaign.load, "header_row"),
        (Campaign.train, "widths"),
        (train, "rivals"),
        (rehearse, "sizes"),
    ],
)
def test_help_spells_out_the_keywords(function, keyword):
    assert keyword in inspect.signature(function).parameters
    assert f"{keyword}: " in function.__doc__


def test_all_that_is_exported_can_be_imported():
    from softcombi_gui.models import Perceptron

    assert all(getattr(softcombi_gui, name) for name in softcombi_gui.__all__)
    assert Perceptron().fit([[0], [1], [2]], [0, 1, 2]).predict([[1]]) == pytest.approx(1, abs=0.2)


def test_a_model_may_be_given_by_name(tmp_path):
    campaign = started(tmp_path / "c.softcombi")
    campaign.set_model("trees")
    assert campaign.model == ModelSpec(kind="trees")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda campaign: ModelSpec(kind="gp"),
        lambda campaign: ModelSpec("trees"),
        lambda campaign: ModelSpec(layer=3),
        lambda campaign: Request(size=0),
        lambda campaign: campaign.set_model("gp"),
        lambda campaign: campaign.set_model(None),
        lambda campaign: campaign.cross_validate("gp"),
        lambda campaign: campaign.propose("many"),
        lambda campaign: campaign.propose(4, strategy="best"),
        lambda campaign: drain(campaign.proposing(4)),
        lambda campaign: campaign.train(width=3),
        lambda campaign: campaign.record(campaign.experiments(), acept=True),
    ],
)
def test_a_wrong_argument_raises_our_error(mistake, tmp_path):
    with pytest.raises(SoftCombiError):
        mistake(started(tmp_path / "c.softcombi"))
