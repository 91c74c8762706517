"""The steps of each how-to page work in the window, and all that the page puts in bold is on the screen on the way."""

import re

import numpy as np
import pandas as pd
import pytest

from softcombi_gui import EXAMPLES, Campaign, lab_for
from softcombi_gui.bundled import bundled
from softcombi_gui.ui.importing.roles import FOUND
from softcombi_gui.ui.insight.panel import TOPICS
from softcombi_gui.ui.optimise.results import POWER
from softcombi_gui.ui.shell.manual import CONTENTS
from tests.ui.editor.driving import DOSING_COLUMN, Driver, fill, pick
from tests.ui.user import User, words_on_screen

OURS = pd.DataFrame(
    {
        "Ni (wt%)": [5, 10, 15, 20, 10, 5],
        "Fe (wt%)": [1, 3, 2, 1, 2, 3],
        "Support": "Al2O3",
        "T (°C)": [400, 450, 500, 400, 500, 450],
        "Yield (%)": [12.5, 33.1, 41.7, 22.4, 37.9, 18.2],
    }
)


def measure(campaign, lab):
    history = campaign.history()
    values = lab_for(lab).measure(history.recipes, np.random.default_rng(0))
    campaign.record(pd.DataFrame(values, columns=history.design.response_names).assign(id=history.ids))


class Reader(User):
    """A user who notes the words on the screen whenever the window has come to rest."""

    def __init__(self, window, answers, folder):
        super().__init__(window)
        self.answers = answers
        self.folder = folder
        self.seen = set()

    def settle(self):
        super().settle()
        self.seen |= words_on_screen(self.window)

    def open_campaign(self, design, results=0):
        """With an example's design, but not as an example, whose proposals have other buttons."""
        campaign = Campaign.create(self.folder / "ours.softcombi", EXAMPLES[design].design_path, seed=1)
        if results:
            campaign.propose(results)
            measure(campaign, design)
        self.open(campaign.path)
        return campaign

    def open_insight(self, topic):
        panel = self.go("Insight")
        panel.tabs.setCurrentIndex(list(TOPICS).index(topic))
        self.waitUntil(lambda: not panel.pages[topic].busy)
        self.settle()
        return panel.pages[topic]

    def click_for_file(self, text, name):
        self.answers.append(self.folder / name)
        self.click(text)
        return self.folder / name

    def apply_changes(self, editor):
        editor.checked()
        self.click("Apply changes")
        self.click("Apply changes")


def start_from_my_spreadsheet(user):
    OURS.to_excel(user.folder / "ours.xlsx", index=False)
    user.settle()
    user.click_for_file("New from a spreadsheet…", "ours.xlsx")
    roles = user.dialog.roles
    user.seen |= {roles.item(row, 1).text() for row in range(roles.rowCount())}
    roles.item(3, FOUND).setText("350 550 25")
    user.settle()
    user.click_for_file("Start campaign", "ours.softcombi")
    user.go("Optimise").settings.count.setValue(4)
    user.click("Propose")
    assert len(user.column("Recipe")) == 4
    assert user.session.history.design.members["T"].max == 550


def make_the_catalysts(user):
    OURS.to_excel(user.folder / "ours.xlsx", index=False)
    user.open(Campaign.from_sheet(user.folder / "ours.softcombi", user.folder / "ours.xlsx", maximize="Yield").path)
    editor = Driver(user, user.go("Design"))
    user.click("Precursors and prices")
    editor.set("Ni", DOSING_COLUMN["precursor"], "Ni(NO3)2.6H2O")
    editor.set("Fe", DOSING_COLUMN["precursor"], "Fe(NO3)3.9H2O")
    editor.set("Fe", DOSING_COLUMN["molarity"], "1")
    editor.set("Al2O3", DOSING_COLUMN["pore-volume"], "0.8")
    user.apply_changes(editor)
    user.go("Optimise")
    user.click("Propose")
    user.click("Accept and export…")
    user.dialog.batch_mass.setValue(2)
    sheets = pd.read_excel(user.click_for_file("Export…", "bench.xlsx"), sheet_name=None, engine="openpyxl")
    assert "Ni(NO₃)₂·6H₂O (g)" in sheets["Preparation"] and "Dispensing" in sheets
    bench = next(iter(sheets.values()))
    bench.assign(**{"Yield (%)": 30 + bench.index}).to_excel(user.folder / "bench.xlsx", index=False)
    user.click_for_file("Load results", "bench.xlsx")
    user.click("Load")
    assert set(user.column("State")) == {"measured"}


def steer_a_generation(user):
    user.open_campaign("gold", results=8)
    user.go("Optimise")
    user.click("Steer this generation…")
    for name, value in (("Calcination", "350"), ("Ni", "left out")):
        user.click("Add a hold")
        names, values = user.dialog.holds.lines[-1]
        pick(names, name)
        values.setEditText(value)
    user.dialog.near_count.setValue(2)
    user.settle()
    user.click("Apply")
    user.click("Propose")
    user.click_cell(3, "Recipe")
    user.click("Replace")
    user.click("Accept and export…")
    bench = pd.read_excel(user.click_for_file("Export…", "bench.xlsx"), engine="openpyxl")
    assert set(bench["Calcination (°C)"]) == {350} and not bench["Ni (wt%)"].any()


def use_last_years_data(user):
    user.open_campaign("gold")
    old = {"Au": [50, 60, 45], "CeO2": [50, 40, 55], "CO conversion": [62, 41, 77]}
    pd.DataFrame(old).to_excel(user.folder / "old.xlsx", index=False)
    user.go("Model").show_tab("Related work")
    user.settle()
    user.click_for_file("Add a campaign or a sheet…", "old.xlsx")
    user.click("Learn from it")
    user.go("Optimise")
    user.click("Propose")
    assert list(user.session.history.related) == ["old"] and user.column("Recipe")


def screen_factors(user):
    campaign = user.open_campaign("isomerisation")
    panel = user.go("Optimise")
    pick(panel.settings.strategy, "Optimal design")
    panel.settings.advanced.set_open(True)
    user.settle()
    user.click(next(words for words in user.seen if words.startswith("Use the suggested")))
    user.click("Propose")
    panel.results.tabs.setCurrentIndex(POWER)
    user.settle()
    user.click("Accept and export…")
    user.click_for_file("Export…", "bench.xlsx")
    measure(campaign, "isomerisation")
    user.open(campaign.path)
    tables = user.open_insight("ANOVA").tabs
    for place in range(tables.count()):
        tables.setCurrentIndex(place)
        user.settle()
    assert campaign.generations()[0].request["strategy"] == "optimal"


def write_it_up(user):
    campaign = user.open_campaign("isomerisation", results=16)
    user.open_insight("Paper")
    user.click("Export figure…")
    files = [user.click_for_file("Save…", "figure.pdf")]
    user.waitUntil(lambda: not user.dialog)
    files.append(user.click_for_file("Save table…", "table.csv"))
    user.click("Copy methods")
    files.append(user.click_for_file("Save report…", "report.html"))
    assert all(file.stat().st_size for file in files)

    editor = Driver(user, user.go("Design"))
    editor.click("Temperature")
    user.settle()
    fill(editor.detail("tolerance"), "5")
    user.apply_changes(editor)
    user.open_insight("Safe window")
    user.click("Add 3 confirmation runs")
    assert (campaign.experiments()["state"] == "pending").sum() == 3


STEPS = {
    "from-a-sheet": start_from_my_spreadsheet,
    "preparation": make_the_catalysts,
    "steering": steer_a_generation,
    "related-work": use_last_years_data,
    "screening": screen_factors,
    "paper": write_it_up,
}


@pytest.mark.parametrize("page", CONTENTS["How to"])
def test_the_steps_work_and_their_bold_words_are_on_the_screen(page, user, answers, tmp_path):
    reader = Reader(user.window, answers, tmp_path)
    STEPS[page](reader)
    text = " ".join((bundled("docs") / f"{page}.md").read_text(encoding="utf-8").split())
    assert set(re.findall(r"\*\*(.+?)\*\*", text)) - reader.seen == set()
