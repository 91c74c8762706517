"""From an empty design to a steered generation for a 16-channel reactor, through the real widgets."""

import pandas as pd
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from softcombi_gui import Campaign
from softcombi_gui.ui.editor.tabs import FACTORS, REACTOR
from tests.ui.editor.driving import DOSING_COLUMN, LEFT, MAX, MEMBERS, MIN, STEP, UNIT, Driver, Key, fill, pick

ON_THE_BOX = QPoint(8, 8)
PRICES = {"Cu": 0.09, "ZnO": 0.03, "Zr": 0.3, "Ga": 3, "Pd": 30}
MAKING = ["Cu", "ZnO", "Al2O3", "Zr", "Ga", "Mg", "Pd", "Calcination"]


def build_design(user, look):
    editor = Driver(user, user.page)
    editor.add("compound", "Catalyst")
    editor.set("Catalyst", UNIT, "wt%")
    editor.paste("Cu\t30\t65\t1\nZnO\t15\t40\t1\n")
    editor.add("element", "Al2O3")
    QTest.mouseClick(editor.detail("balance"), LEFT, pos=editor.detail("balance").rect().topLeft() + ON_THE_BOX)
    editor.set("Al2O3", MIN, "5")
    editor.add("section", "Promoters", near="Catalyst")
    editor.set("Promoters", MEMBERS, "2")
    editor.paste("Zr\t0\t8\t0.5\nGa\t0\t5\t0.5\nMg\t0\t5\t0.5\nPd\t0\t1\t0.1\n")
    editor.add("condition", "Preparation")
    editor.add("element", "Calcination")
    for column, text in {MIN: "300", MAX: "500", STEP: "25", UNIT: "°C"}.items():
        editor.set("Calcination", column, text)
    editor.add("condition", "Test")
    QTest.mouseClick(editor.detail("stage"), LEFT, pos=editor.detail("stage").rect().topLeft() + ON_THE_BOX)
    editor.add("element", "Temperature")
    editor.set("Temperature", STEP, "220 240 260")
    editor.set("Temperature", UNIT, "°C")

    editor.press(editor.factors.dosing_action)
    for name, price in PRICES.items():
        editor.set(name, DOSING_COLUMN["price"], str(price))
    editor.press(editor.factors.dosing_action)

    form = editor.add_rule("ratio")
    for box, name in zip(form.findChildren(QComboBox), ("Cu", "ZnO"), strict=True):
        pick(box, name)
    fill(form.findChild(QLineEdit, "min"), "1.2")
    fill(form.findChild(QLineEdit, "max"), "3")
    look("ratio")

    editor.add_aim("response", "Yield")
    view, _ = editor.add_aim("objective")  # with prices, the second one is the least cost
    QTest.keyClick(editor.editor(view), Key.Key_Escape)

    editor.turn(REACTOR)
    page = user.page.tabs.reactor
    pick(page.kind, "Channels")
    fill(page.findChild(QLineEdit, "block"), "4")
    pick(page.roles["Temperature"], "Every catalyst at each value")
    assert editor.checked()
    look("reactor")
    editor.turn(FACTORS)


def run_in_the_lab(user, answers, sheet):
    """Export the proposal, fill its sheet in, and load it. Returns the sheet, with no units in its headers."""
    answers += [sheet, sheet]
    user.click("Accept and export…")
    user.click("Export…")
    bench = pd.read_excel(sheet, engine="openpyxl")
    rows = bench.rename(columns=lambda header: header.partition(" (")[0])
    made = 30 - (rows.Cu - 52) ** 2 / 40 + rows.Zr + 1.5 * rows.Ga - (rows.Calcination - 375) ** 2 / 2000
    bench["Yield"] = rows["Yield"] = (made * (1 - (rows.Temperature - 245) ** 2 / 2500)).round(2)
    bench.to_excel(sheet, index=False)
    user.click("Load results")
    user.click("Load")
    assert rows.run.tolist() == [run for run in (1, 2, 3) for _ in range(16)]
    assert rows.Temperature.tolist() == (200 + 20 * rows.run).tolist()
    assert rows.channel.tolist() == list(range(1, 17)) * 3 and (rows.block == (rows.channel + 3) // 4).all()
    assert len(rows.drop_duplicates([*MAKING, "channel"])) == len(rows.drop_duplicates(MAKING)) == 16
    assert (rows[["Zr", "Ga", "Mg", "Pd"]] > 0).sum(axis=1).max() <= 2
    assert (rows.Cu / rows.ZnO).round(9).between(1.2, 3).all()
    return rows


def follow(user, answers, folder, look=lambda _: None):
    answers.append(folder / "methanol.softcombi")
    user.click("New campaign")
    build_design(user, look)
    user.click("Start campaign")
    for number in (1, 2):
        user.go("Optimise")
        user.click("Propose")
        run_in_the_lab(user, answers, folder / f"g{number}.xlsx")

    user.go("Optimise")
    look("idle")
    user.click("Steer this generation…")
    dialog = user.dialog
    for name, value in (("Calcination", "350"), ("Zr", "left out")):
        user.click("Add a hold")
        names, values = dialog.holds.lines[-1]
        pick(names, name)
        values.setEditText(value)
    dialog.near_count.setValue(4)
    look("steering")
    user.click("Apply")
    user.click("Propose")
    before = user.column("Recipe")
    near = [why.startswith("Near G") for why in user.column("Why this recipe")]
    assert near == ([True] * 4 + [False] * 12) * 3
    user.click_cell(6, "Recipe")
    look("proposal")
    user.click("Replace")
    changed = [row for row, recipe in enumerate(user.column("Recipe")) if recipe != before[row]]
    assert changed == [6, 22, 38]
    steered = run_in_the_lab(user, answers, folder / "g3.xlsx")
    assert (steered.Calcination == 350).all() and (steered.Zr == 0).all()

    user.go("Optimise")
    user.click("Propose")
    free = run_in_the_lab(user, answers, folder / "g4.xlsx")
    assert free.Zr.any() and (free.Calcination != 350).any()
    return steered


def test_a_copper_catalyst_for_a_sixteen_channel_reactor(user, answers, tmp_path, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 1)  # the seed of a new campaign
    steered = follow(user, answers, tmp_path)
    campaign = Campaign.open(tmp_path / "methanol.softcombi")
    experiments = campaign.experiments()
    assert campaign.design.objective_names == ["Yield", "Cost"]
    assert (experiments.Cost - experiments[list(PRICES)] @ pd.Series(PRICES) / 100).abs().max() < 1e-9
    records = [made.steering for made in campaign.generations()]
    assert [bool(record) for record in records] == [False, False, True, False]
    assert records[2]["hold"] == "Calcination 350, no Zr"
    best = campaign.experiments().set_index("id").loc[records[2]["near"].removeprefix("4 near ")]
    assert best.Yield >= campaign.experiments().Yield[:96].quantile(0.5)
    assert ((steered.Cu[:4] - best.Cu).abs() <= 10).all()
