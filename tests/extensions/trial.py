"""Adds one line to each registry, then uses the toys as a user would. It needs a process of its own."""

from softcombi_gui.models.registry import MODELS
from softcombi_gui.strategies.registry import STRATEGIES

MODELS["neighbours"] = "tests.extensions.toys:NeighboursKind"
STRATEGIES["random"] = "tests.extensions.toys:RandomStrategy"


def on_the_command_line():
    from softcombi_gui import EXAMPLES, Campaign, run_pending
    from softcombi_gui.cli.app import run_command

    campaign = Campaign.create("c.softcombi", EXAMPLES["odhp"].design_path, seed=0, example="odhp")
    assert run_command(["propose", "c.softcombi", "--size", "12", "--strategy", "random", "--set", "spare=2"]) == 0
    run_pending(campaign)
    assert run_command(["model", "c.softcombi", "neighbours", "--set", "neighbours=2", "--use"]) == 0
    assert "predicted Conversion" in campaign.propose(2)
    first, second = campaign.generations()
    assert (first.request["strategy"], first.settings) == ("random", {"spare": 2})
    assert (second.model["kind"], second.model["neighbours"]) == ("neighbours", 2)


def in_the_window():
    from PySide6.QtWidgets import QApplication

    from softcombi_gui import ModelSpec
    from softcombi_gui.ui.kit.forms import Form
    from softcombi_gui.ui.optimise.settings import RequestForm

    application = QApplication([])
    models = Form(ModelSpec, only=["kind", "neighbours"])
    assert models.editors["kind"].findText("Nearest neighbours") > 0
    strategies = RequestForm()
    strategies.strategy.setCurrentText("Random")
    strategies.forms["random"].rest.set_values({"spare": 4})
    assert (strategies.request().strategy, strategies.request().settings) == ("random", {"spare": 4})
    application.quit()


if __name__ == "__main__":
    on_the_command_line()
    in_the_window()
