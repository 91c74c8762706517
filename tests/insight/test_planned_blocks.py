import numpy as np
import pytest

from softcombi_gui import Campaign
from tests.strategies.test_hazards import BOX, aims, design_of


def test_the_blocks_of_an_optimal_design_reach_its_analysis(tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", design_of(BOX, aims()), seed=0)
    recipes = campaign.propose(12, strategy="optimal", terms="main", blocks=2)
    second = np.arange(12) >= 6
    campaign.record(recipes[["id"]].assign(Y=recipes["a"] / 10 + 4 * second), accept=True)
    assert campaign.insight().anova(terms="main")["term"].str.contains("Block").any()
    assert campaign.insight().residuals(terms="main")["residual"].abs().max() == pytest.approx(0, abs=1e-6)
