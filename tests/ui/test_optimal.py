"""Planning an optimal design in the window, and a design with no objective on every page."""

from softcombi_gui import Campaign
from softcombi_gui.ui.insight.panel import TOPICS
from softcombi_gui.ui.optimise.results import POWER
from tests.campaign.test_no_objective import BODY, mapped
from tests.design.designs import design_of
from tests.ui.test_steering import said


def test_a_purpose_suggests_the_runs_and_the_power_is_shown_before_they_are_stored(user, tmp_path):
    Campaign.create(tmp_path / "a.softcombi", design_of(BODY), seed=1)
    user.open(tmp_path / "a.softcombi")
    panel = user.go("Optimise")
    assert "need at least" not in said(panel)
    panel.settings.strategy.setCurrentText("Optimal design")
    panel.settings.forms["optimal"].front.editors["purpose"].setCurrentText("Map a response")
    user.settle()
    assert "Quadratic terms need at least 10 runs" in said(panel)
    user.click("Use the suggested 16")
    user.click("Propose")
    assert "I-optimal design (quadratic): 16 runs" in said(panel)
    panel.results.tabs.setCurrentIndex(POWER)
    assert panel.results.power.isVisible()
    assert panel.results.power.model().rowCount() == 10
    assert not len(user.session.history)
    user.click("Accept")
    assert len(user.session.history) == 16
    assert not panel.results.power.isVisible()


def test_every_page_copes_with_no_objective(user, tmp_path):
    mapped(tmp_path / "a.softcombi")
    user.open(tmp_path / "a.softcombi")
    for name in ("Design", "Experiments", "Model"):
        user.go(name)
        assert not user.dialog
    user.go("Optimise")
    user.click("Propose")
    assert len(user.column("Predicted Coke")) == 6
    panel = user.go("Insight")
    for place, topic in enumerate(TOPICS):
        panel.tabs.setCurrentIndex(place)
        user.settle()
        assert not user.dialog
        assert ("needs an objective" in said(panel)) == (topic in ("Best", "Trade-offs"))
