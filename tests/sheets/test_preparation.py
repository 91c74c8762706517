"""The amounts are checked against calculations by hand, with the molar masses on suppliers' labels."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from softcombi_gui import EXAMPLES, Campaign, SoftCombiError, run_pending
from softcombi_gui.cli.app import run_command
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.exporting.preparation import Preparation
from softcombi_gui.sheets.exporting.preparation_notes import notes
from softcombi_gui.sheets.exporting.weighing import doses
from softcombi_gui.sheets.exporting.writing import write_sheet

AIM = '<response name="Y"/><objective goal="maximize" formula="Y"/>'
ALUMINA = '<element name="Al2O3" balance="true" pore-volume="0.8"/>'
NITRATE = 'formula="Cr(NO3)3.9H2O"'


def mixture(*elements, unit="wt%", total=100, more=""):
    members = "".join(one if one.startswith("<") else f"<element {one}/>" for one in elements)
    compound = f'<compound name="Mix" unit="{unit}" total="{total}">{members}</compound>'
    return parse_design(f"<design>{compound}{more}{AIM}</design>")


def made_from(name, precursor):
    return f'<element name="{name}"><precursor {precursor}/></element>'


def amounts(design, recipe, mass=2):
    return [dose.amounts[0] for dose in doses(design, np.array([recipe], float), mass)]


def prepared(design, *recipes):
    return Preparation(History.of(design, np.array(recipes, float)), 2)


@pytest.mark.parametrize(
    ("name", "precursor", "expected"),
    [
        ("Cr", NITRATE, 1.231),  # 0.16 g / 51.996 × 400.15
        ("Cr", f'{NITRATE} purity="98"', 1.2564),
        ("Cr", f'{NITRATE} purity="0.98"', 1.2564),
        ("Cr", f'{NITRATE} molarity="2" purity="98"', 1538.6),  # µL for 3.0772 mmol
        ("Cr2O3", NITRATE, 0.8425),  # 0.16 g / 151.99 × 2 × 400.15
        ("Mo", 'formula="(NH4)6Mo7O24·4H2O"', 0.2944),  # 0.16 g / 95.95 / 7 × 1235.9
        ("Pd", 'formula="Pd(OAc)2"', 0.3375),  # 0.16 g / 106.42 × 224.51
        ("P", 'formula="NH4H2PO4"', 0.5942),  # 0.16 g / 30.974 × 115.03
        ("Na2WO4", 'formula="Na2WO4.2H2O"', 0.1796),  # 0.16 g / 293.82 × 329.85
        ("Ru", 'formula="RuCl3·xH2O" content="40"', 0.4),
        ("Ru", 'formula="RuCl3·xH2O" molarity="1"', 1583.1),  # µL for 0.16 g / 101.07
    ],
)
def test_two_grams_with_eight_percent(name, precursor, expected):
    assert amounts(mixture(made_from(name, precursor), ALUMINA), [8, 92]) == pytest.approx([expected, 1.84], rel=4e-4)


# With Ni 58.693 and Al2O3 101.961 g/mol: 11.739 g to 81.569 g by moles, and to half of that by metal atoms.
@pytest.mark.parametrize(("unit", "nickel"), [("wt%", 0.4), ("mol%", 0.25161), ("at.%", 0.44699)])
def test_shares_by_mass_moles_and_atoms(unit, nickel):
    design = mixture('name="Metal" symbol="Ni"', 'name="γ-Al2O3"', unit=unit)
    assert amounts(design, [20, 80]) == pytest.approx([nickel, 2 - nickel], abs=2e-5)


@pytest.mark.parametrize("support", ['name="P25" symbol="TiO2"', 'name="P25" molar-mass="79.866"'])
def test_a_trade_name_is_weighed_once_it_is_explained(support):
    gold = 2 * 393.93 / (393.93 + 98 * 79.866)
    assert amounts(mixture('name="Au"', support, unit="mol%"), [2, 98])[0] == pytest.approx(gold, rel=1e-4)


@pytest.mark.parametrize(
    ("first", "options", "cause"),
    [
        ('name="P25"', {"unit": "mol%"}, "'P25' is not a chemical formula"),
        ('name="Au"', {"unit": ""}, "wt%"),
        ('name="Au"', {"unit": "mmol/L"}, "wt%"),
        ('name="Au"', {"unit": "mmol/g"}, "wt%"),
        ('name="Au"', {"unit": "atm"}, "wt%"),
        ('name="Au"', {"total": 5}, "add up to 5"),
        ('name="Au" unit="mol%"', {}, "in mol%"),
        ('name="CO"', {}, "CO is a gas"),
        ('name="Cr" symbol="Cr(NO3)3.9H2O"', {}, "make the salt its precursor"),
        ('name="Chromium dopant" symbol="CrCl3"', {}, "make the salt its precursor"),
        ('name="Ru" symbol="RuCl3.xH2O"', {}, "make the salt its precursor"),
        (made_from("Co", NITRATE), {}, "holds no Co"),
        (made_from("Ru", 'formula="RuCl3.xH2O"'), {}, "how much water"),
        (made_from("Promoter", NITRATE), {}, "'Promoter' is not a chemical formula"),
        (made_from("CoMoO4", 'formula="Co2MoO5"'), {}, "in that ratio"),
        (made_from("Cr", f'{NITRATE} purity="101"'), {}, "purity is '101'"),
        (made_from("Cr", f'{NITRATE} molarity="1" content="13"'), {}, "Give only one"),
    ],
)
def test_what_is_in_doubt_is_not_weighed(first, options, cause):
    with pytest.raises(SoftCombiError, match=cause):
        amounts(mixture(first, 'name="ZnO"', **options), [1, 4])


def test_a_feed_is_not_weighed_and_a_salt_under_its_own_name_is():
    feed = '<compound name="Feed" unit="mol%"><element name="CH4"/><element name="H2O"/><element name="He"/></compound>'
    design = mixture('name="Copper sulfate" symbol="CuSO4.5H2O"', ALUMINA, more=feed)
    assert amounts(design, [10, 90, 20, 20, 60]) == pytest.approx([0.2, 1.8])


def test_fractions_are_not_printed_as_percentages():
    design = mixture('name="Co"', 'name="K"', 'name="SiO2" balance="true"', total=1)
    recipe = np.array([0.058047535, 0.01, 0.931952465])
    assert recipe_text(design, recipe) == "5.8 wt% Co, 1 wt% K / SiO₂"
    assert design.unit_of("Co") == "wt fraction"
    assert amounts(design, recipe)[1] == pytest.approx(0.02)


@pytest.mark.parametrize(
    ("unit", "last", "text"),
    [
        ("wt%", 'name="P25" balance="true"', "12.25 wt% Cu / P25"),
        ("wt%", 'name="C" balance="true"', "12.25 wt% Cu / C"),
        ("wt%", 'name="Zn"', "12.25 wt% Cu, 87.75 wt% Zn"),
        ("at%", 'name="Zn"', "Cu₁₂.₂₅Zn₈₇.₇₅"),
        ("mol%", 'name="ZrO2" balance="true"', "12.25 mol% Cu / ZrO₂"),
    ],
)
def test_recipes_as_chemists_write_them(unit, last, text):
    assert recipe_text(mixture('name="Cu"', last, unit=unit), np.array([12.25, 87.75])) == text


def test_water_fills_the_pores_and_what_will_not_work_is_flagged():
    stock = made_from("Pt", 'formula="K2PtCl4" molarity="0.1"')
    design = mixture(stock, made_from("Cr", NITRATE), ALUMINA)
    preparation = prepared(design, [1, 0, 99], [4, 0, 96], [0.002, 0.01, 99.988], [0, 20, 80])
    # 20 mg of Pt are 1,025 µL, and 1.98 g of alumina hold 1,584. 80 mg are 4,101 µL, for three times 1,536.
    assert preparation.water[:2] == pytest.approx([558.8, 507.2], abs=0.1)
    fine, flooded, tiny, salty = preparation.flags
    assert not fine and "3 impregnations" in flooded and "2 impregnations" in salty
    assert "Too little Pt" in tiny and "Too little Cr" in tiny
    assert [row[2:] for row in preparation.dispensing()[:2]] == [("Pt", 1025.2), ("water", 558.8)]
    assert any("also brings K" in note for note in notes(preparation))


def written(folder, design, recipes):
    write_sheet(folder / "bench.xlsx", History.of(design, np.array(recipes, float)), "ours", "Title", 2)
    return folder / "bench.xlsx"


def test_the_worksheet_has_numbers_totals_and_molar_masses_on_one_page_width(tmp_path):
    book = openpyxl.load_workbook(written(tmp_path, mixture(made_from("Cr", NITRATE), ALUMINA), [[8, 92], [4, 96]]))
    rows = list(book["Preparation"].values)
    assert rows[0][:6] == ("sample", "recipe", "Cr(NO₃)₃·9H₂O (g)", "Al₂O₃ (g)", "pore volume (µL)", "water (µL)")
    assert rows[1][1:5] == ("8 wt% Cr / Al₂O₃", pytest.approx(1.231, abs=5e-4), 1.84, 1472)
    chromium = dict(zip(rows[4], rows[5], strict=True))
    figures = [chromium[header] for header in ("in all (g)", "component (g/mol)", "precursor (g/mol)")]
    assert figures == pytest.approx([1.847, 51.996, 400.15], rel=1e-4)
    assert all(
        sheet.sheet_properties.pageSetUpPr.fitToPage and sheet.page_setup.fitToWidth in (None, 1) for sheet in book
    )


def test_forty_elements_still_fit_a_page(tmp_path):
    design = mixture(*(f'name="Additive {n}"' for n in range(40)), ALUMINA)
    recipes = np.column_stack([np.eye(40) + 2 * np.roll(np.eye(40), 1, axis=1), np.full(40, 97)])
    book = openpyxl.load_workbook(written(tmp_path, design, recipes))
    assert next(book["Preparation"].iter_rows(2, values_only=True))[2:7] == (
        1.94,
        "Additive 0",
        0.02,
        "Additive 1",
        0.04,
    )
    results = book["Experiments"]
    spans = [one for one in results.column_dimensions.values() if not one.hidden]
    assert sum(one.max - one.min + 1 for one in spans) == len(["id", "Y", "state", "note", "sample", "recipe"])


def test_masses_noted_on_the_worksheet_are_not_overwritten(tmp_path):
    design = mixture(made_from("Cr", NITRATE), ALUMINA)
    path = written(tmp_path, design, [[8, 92]])
    book = openpyxl.load_workbook(path)
    book.save(path)
    written(tmp_path, design, [[8, 92]])
    book["Preparation"]["C2"] = 1.2298
    book.save(path)
    with pytest.raises(SoftCombiError, match="Choose another name"):
        written(tmp_path, design, [[8, 92]])


def test_each_sample_is_made_once(tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", EXAMPLES["methanol"].design_path, seed=1, example="methanol")
    campaign.propose(48, out=tmp_path / "first.xlsx", batch_mass=2)
    first = campaign.experiments()
    assert campaign.preparation(2)["sample"].tolist() == first["sample"].unique().tolist()
    assert not campaign.preview(tmp_path / "first.xlsx").questions

    out = tmp_path / "robot.csv"
    assert not run_command(["export", str(campaign.path), "--out", str(out), "--batch-mass", "2", "--dispensing"])
    zirconium = pd.read_csv(out).query("stock == 'Zr'").set_index("sample")["volume (µL)"]
    loadings = first.drop_duplicates("sample").set_index("sample").Zr
    assert len(zirconium)
    assert set(pd.read_csv(out).set_index(["sample", "well"]).index) <= set(
        zip(first["sample"], first.channel, strict=True)
    )
    assert zirconium.to_dict() == pytest.approx((loadings[loadings > 0] * 0.02 / 91.224 / 2 * 1e6).to_dict(), rel=1e-4)
    (tmp_path / "mine.csv").write_text("apples,pears")
    with pytest.raises(SoftCombiError, match="not a dispensing list"):
        campaign.export_dispensing(tmp_path / "mine.csv", 2)

    run_pending(campaign)
    campaign.replicate("G1-01")
    assert campaign.preparation(2, pending=True).empty
    campaign.export(tmp_path / "again.xlsx", batch_mass=2, pending=True)
    assert "only tested again: S1-01" in str(
        list(openpyxl.load_workbook(tmp_path / "again.xlsx")["Preparation"].values)
    )


@pytest.mark.parametrize(
    "support",
    [
        *(f'name="{name}" balance="true"' for name in ("NaP", "CaP", "ZrP", "NaY", "HY", "Y")),
        'name="Y" pore-volume="0.3"',
        'name="Y" min="90"',
    ],
)
def test_a_zeolite_is_weighed_by_mass_and_never_as_the_formula_that_it_spells(support):
    def design(unit, more=""):
        xml = f'<compound name="Mix" unit="{unit}"><element name="Pt"/><element {support} {more}/></compound>'
        return parse_design(f'<design>{xml}<response name="Rate"/></design>')

    assert amounts(design("wt%"), [1, 99]) == pytest.approx([0.02, 1.98])
    for unit in ("mol%", "at%"):
        with pytest.raises(SoftCombiError, match="molar-mass"):
            amounts(design(unit), [1, 99])
    platinum = 2 * 195.08 / (195.08 + 99 * 60)
    assert amounts(design("mol%", 'molar-mass="60"'), [1, 99])[0] == pytest.approx(platinum, rel=1e-4)


@pytest.mark.parametrize(
    ("element", "molar_mass"),
    [
        ('name="Y" max="20"', 88.906),
        ('name="Y" symbol="Y" balance="true"', 88.906),
        ('name="CoP"', 89.907),
        ('name="Na1P1"', 53.964),
    ],
)
def test_yttrium_and_phosphides_are_still_weighed(element, molar_mass):
    xml = f'<compound name="Mix" unit="mol%"><element name="Pt"/><element {element}/></compound>'
    design = parse_design(f'<design>{xml}<response name="Rate"/></design>')
    assert amounts(design, [90, 10])[1] == pytest.approx(2 * molar_mass / (molar_mass + 9 * 195.08), rel=1e-4)
