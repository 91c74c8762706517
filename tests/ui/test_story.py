"""Whole campaigns, through the real widgets."""

import re

import pandas as pd

from softcombi_gui import Campaign
from softcombi_gui.bundled import bundled
from tests.ui import tutorial
from tests.ui.editor.driving import build_gold
from tests.ui.user import words_on_screen


def test_from_nothing_to_a_second_generation_and_back_after_closing(new_user, answers, tmp_path):
    user, path, sheet = new_user(), tmp_path / "gold é.softcombi", tmp_path / "first.xlsx"
    answers += [path, sheet, sheet]
    user.click("New campaign")
    design = build_gold(user, user.page)
    user.click("Start campaign")
    user.click("Propose")
    first = user.column("Recipe")
    user.click("Accept and export…")
    user.click("Export…")
    assert user.window.status_bar.headline.text() == "Generation 1: 12 awaiting results"

    bench = pd.read_excel(sheet, engine="openpyxl")
    bench["Conversion (%)"], bench["Selectivity (%)"] = bench["Au (wt%)"] * 0.9, 60 + bench["Fe (wt%)"] / 2
    bench.to_excel(sheet, index=False)
    user.click("Load results")
    user.click("Load")
    assert user.column("State") == ["measured"] * 12 and user.column("Recipe") == first

    user.go("Model")
    user.click("Train and test")
    assert user.page.show_tab("Build").errors.table.columns[0].tolist() == ["Conversion", "Selectivity"]

    user.click("Propose generation 2")
    user.click("Propose")
    second = user.column("Recipe")
    assert len(set(first + second)) == 24 and all(user.column("90% interval"))
    user.click("Accept")
    user.window.close()

    user = new_user()
    user.click("gold é")
    assert user.session.history.design == design
    assert user.column("Recipe") == first + second
    assert user.column("State") == ["measured"] * 12 + ["pending"] * 12
    assert (
        Campaign.open(path).experiments()["Conversion"][:12].round(6).tolist()
        == bench["Conversion (%)"].round(6).tolist()
    )


def test_all_that_the_tutorial_puts_in_bold_is_on_the_screen(user, answers, tmp_path):
    seen, pictures = set(), []

    def look(picture=None):
        seen.update(words_on_screen(user.window))
        pictures.extend([picture] if picture else [])

    tutorial.follow(user, answers, tmp_path, look)
    text = " ".join((bundled("docs") / "tutorial.md").read_text(encoding="utf-8").split())
    assert set(re.findall(r"\*\*(.+?)\*\*", text)) - seen == set()
    assert re.findall(r"images/tutorial-(\w+)\.png", text) == pictures
    assert " ".join(tutorial.RESULTS) in text
    assert user.session.campaign.experiments()["Overpotential"][:8].tolist() == list(map(float, tutorial.RESULTS))
