"""A campaign from a spreadsheet with no design. Every table here is made up."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.cli.app import run_command
from tests.sheets.lab import saved
from tests.sheets.test_workbooks import workbook

ROWS = 40


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def start(tmp_path):
    """Starts a campaign from a table, saved as .csv, and sees that a generation can be proposed."""

    def start(table, **options):
        path = saved(tmp_path, table if isinstance(table, str) else table.to_csv(index=False))
        campaign = Campaign.from_sheet(tmp_path / "new.softcombi", path, seed=1, **{"accept": True} | options)
        stored = campaign.experiments()
        assert len(campaign.propose(2)) == 2
        return campaign.design, stored

    return start


def results(rng):
    return rng.uniform(1, 60, ROWS).round(2)


def roles(table, **options):
    found = Campaign.suggest(table, **options).column_frame()
    return dict(zip(found["header"], found["role"], strict=True))


def span(element):
    return [float(number) for number in (element.min, element.max, element.step)]


def test_each_column_gets_its_role(rng):
    temperature = rng.choice([300, 350, 400], ROWS)
    columns = {
        "Entry": (range(1, ROWS + 1), "ignored"),
        "k": (rng.permutation(ROWS), "ignored"),
        "Sample": ([f"AB-{row}" for row in range(ROWS)], "note"),
        "Batch": (rng.choice([1, 2, 3], ROWS), "covariate"),
        "T (°C)": (temperature, "factor"),
        "T (K)": (temperature + 273.15, "ignored"),
        "Flow rate": (rng.choice([10, 20], ROWS), "factor"),
        "Solvent": (rng.choice(["THF", "DMF"], ROWS), "factor"),
        "Pressure": ([5] * ROWS, "ignored"),
        "BET (m2/g)": (results(rng), "response"),
        "Predicted yield": (results(rng), "ignored"),
        "Yield (%)": (results(rng), "response"),
        "±": (results(rng) / 50, "margin"),
        "Q": (results(rng), "response"),
        "Stable": (rng.choice(["pass", "fail"], ROWS), "response"),
        "Comment": (rng.choice(["", "cracked"], ROWS), "note"),
    }
    table = pd.DataFrame({header: cells for header, (cells, _) in columns.items()})
    assert roles(table) == {header: role for header, (_, role) in columns.items()}


def test_a_result_of_unknown_name_is_no_factor(rng):
    table = pd.DataFrame({"A": rng.choice([1, 2, 4], ROWS), "B": rng.choice([5, 10], ROWS)})
    table = table.assign(Foo=results(rng), Bar=results(rng))
    assert list(roles(table, maximize="Bar").values()) == ["factor", "factor", "response", "response"]
    assert roles(table, roles={"Foo": "factor"})["Foo"] == "factor"


def test_a_mixture_with_its_total_smallest_dose_and_how_many_go_together(start, rng):
    amounts = np.zeros((ROWS, 5))
    for row in amounts:
        first = rng.choice([0.2, 0.35, 0.5, 0.8])
        row[rng.choice(5, 2, replace=False)] = first, round(1 - first, 2)
    table = pd.DataFrame(amounts, columns=["Ni", "Fe", "Co", "Y", "La"]).assign(Overpotential=results(rng))
    design, stored = start(table.assign(S_A=(share := results(rng)), S_B=100 - share))
    [compound] = design.groups
    assert (compound.total, compound.members[0].select, compound.members[0].select_min) == (1, 2, 2)
    assert min(float(factor.min) for factor in design.factors) == 0.2
    assert (design.objectives[0].goal, design.response_names) == ("minimize", ["Overpotential", "S_A", "S_B"])
    assert stored[["Ni", "Fe", "Co", "Y", "La"]].to_numpy().tolist() == amounts.tolist()


def test_loadings_on_supports_that_a_column_names(start):
    text = "Pt (wt%),K (wt%),Support,Conversion (%)\n1,0,SiO2,20\n2,0.5,TiO2,30\n0.5,1,SiO2,25\n"
    design, stored = start(text)
    assert (design.parents["SiO2"].select, design.unit_of("TiO2"), design.responses[0].max) == (1, "wt%", 100)
    assert stored[["SiO2", "TiO2"]].to_numpy().tolist() == [[99, 0], [0, 97.5], [98.5, 0]]


def test_the_bulk_of_every_row_is_the_balance(start):
    design, _ = start("Ni,La,Al2O3,Y\n20,2,78,30\n10,1,89,45\n15,0,85,28\n5,3,92,20\n")
    assert [factor.balance for factor in design.factors] == [False, False, True]
    assert design.response_names == ["Y"]


def test_slots_with_no_amounts_count_as_parts(start):
    design, stored = start("M1,M2,M3,Support,C2y\nLi,Na,W,SiO2,9\nW,W,none,MgO,4\nNa,Li,Li,MgO,6\n")
    assert stored[["Li", "Na", "W", "empty slot"]].to_numpy().tolist() == [[1, 1, 1, 0], [0, 0, 2, 1], [2, 1, 0, 0]]
    assert design.members["Support"].option_names == ["SiO2", "MgO"]


def test_slots_with_amounts_and_ticked_columns(start):
    text = "M1,M1 wt%,M2,M2 wt%,Route_dry,Route_wet,Y\nK,1,Mo,4,1,0,7\nMo,2,none,,0,1,5\nRe,0.5,K,3,1,0,9\n"
    design, stored = start(text)
    assert stored[["K", "Mo", "Route"]].to_numpy().tolist() == [[1, 4, "dry"], [0, 2, "wet"], [3, 0, "dry"]]
    assert design.parents["K"].select == 2


def test_awkward_names_and_numbers(start):
    text = 'M1,M2,Gas,Ratio,Y\nY,Na,"dry\nair",12.34,9\nW,Y,wet\xa0air,24.68,4\nNa,W,dry air,12.34,6\n'
    design, stored = start(text)
    assert stored[["Y", "Y in column E"]].to_numpy().tolist() == [[1, 9], [1, 4], [0, 6]]
    assert design.members["Gas"].option_names == ["dry air", "wet air"]


def test_ranges_and_steps(start, rng):
    table = pd.DataFrame(
        {
            "Temperature": rng.choice([0, 400, 450, 500], ROWS),
            "GHSV": np.linspace(1234.5, 9876.5, ROWS),
            "Dose (mg)": rng.choice([0.01, 0.1, 1, 10], ROWS),
            "Time (h)": rng.choice([1, 2, 3], ROWS),
            "Yield": results(rng),
        }
    )
    design, stored = start(table, ranges={"Time": (1, 24, 0.5)})
    assert [span(design.members[name]) for name in ("Temperature", "GHSV")] == [[400, 500, 10], [1200, 9900, 100]]
    assert (design.members["Dose"].scale, span(design.members["Time"])) == ("log", [1, 24, 0.5])
    assert stored["Temperature"].isna().tolist() == (table["Temperature"] == 0).tolist()


def test_curves_written_under_a_catalyst_that_is_named_once(start):
    text = "Name,Ni wt%,TOS (h),Conversion\nA,20,0,60\n,,10,40\nB,10,0,30\n,,10,20\nC,15,0,50\n,,10,40\n"
    design, stored = start(text)
    assert stored[["Ni", "Conversion"]].to_numpy().tolist() == [[20, 50], [10, 25], [15, 45]]
    assert design.responses[0].against == "TOS"


def test_the_order_of_unknown_grades_is_asked(start, tmp_path):
    text = "T,Look\n20,black\n40,white\n60,grey\n"
    with pytest.raises(SoftCombiError, match="order is not known"):
        start(text, maximize="Look", accept=False)
    design, _ = start(text, maximize="Look", accept=False, answers={"grades Look": "black, grey, white"})
    assert design.responses[0].grade_names == ("black", "grey", "white")


def test_a_sheet_that_has_tried_everything_gets_its_best_repeated(tmp_path):
    rows = [(*pair, 10 * place + repeat) for place, pair in enumerate(product("abc", "xy")) for repeat in (0, 1)]
    table = pd.DataFrame(rows, columns=["Ligand", "Base", "Yield"])
    proposed = Campaign.from_sheet(tmp_path / "all.softcombi", table, maximize="Yield").propose(2)
    assert proposed[["Ligand", "Base"]].to_numpy().tolist() == [["c", "y"], ["c", "x"]]


@pytest.mark.parametrize(("names", "count"), [(("Week 1", "Week 2"), 5), (("Suzuki", "Heck"), 3)])
def test_several_worksheets_are_a_question_with_a_likely_answer(tmp_path, names, count):
    tables = [["T", "Yield"], [20, 1], [40, 2], [60, 3]], [["T", "Yield"], [30, 5], [50, 6]]
    path = workbook(tmp_path, Notes=[["About"], ["Some words"]], **dict(zip(names, tables, strict=True)))
    assert [question.key for question in Campaign.suggest(path).questions] == ["worksheet"]
    assert len(Campaign.from_sheet(tmp_path / "a.softcombi", path, accept=True).history()) == count


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("T,Yield\n20,1\n40,2\n", {}, "needs an aim"),
        ("T,Yield\n20,1\n40,2\n", {"maximize": "Yeld"}, "Did you mean 'Yield'"),
        ("T,Yield\n20,1\n40,2\n", {"maximize": "Yield", "ranges": {"T": (50, 20)}}, "above its max"),
        ("T;Yield\n20;1,234\n40;2,345\n", {"maximize": "Yield"}, r"may be 1\.234 or 1234"),
        ("T,Yield\n20,1\n40,n.d.\n60,3\n80,4\n", {"maximize": "Yield"}, "cell B3"),
        ("Name,SMILES\na,CC\nb,CO\n", {"accept": True}, "No column seems to hold results"),
        ("Yield\n1\n2\n", {"accept": True}, "something that was varied"),
        ("20,1\n40,2\n", {"accept": True}, "holds numbers"),
    ],
)
def test_what_cannot_become_a_campaign_leaves_no_file(tmp_path, text, options, cause):
    with pytest.raises(SoftCombiError, match=cause):
        Campaign.from_sheet(tmp_path / "new.softcombi", saved(tmp_path, text), **options)
    assert not (tmp_path / "new.softcombi").exists()


def test_on_the_command_line(tmp_path, capsys):
    path = tmp_path / "new.softcombi"
    sheet = saved(tmp_path, "Run,T (°C),Lot,Yield (%),Cost\n1,20,7,1,5\n2,40,8,2,6\n3,60,7,3,9\n")
    command = ["new", str(path), "--from-sheet", str(sheet)]
    assert run_command([*command, "--dry-run"]) == 0 and not path.exists()
    assert "a running number" in capsys.readouterr().out
    assert run_command(command) == 1 and '--maximize "Yield"' in "".join(capsys.readouterr())
    options = ["--maximize", "yield", "--minimize", "Cost", "--role", "Lot=ignored", "--range", "T=10 to 90 5"]
    assert run_command([*command, *options]) == 0
    design = Campaign.open(path).design
    assert (design.seeks_front, design.covariates, span(design.members["T"])) == (True, (), [10, 90, 5])
