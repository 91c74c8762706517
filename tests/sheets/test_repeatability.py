"""Whatever mixture of ids, replicates and earlier data a sheet holds, it loads once and loses nothing."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from softcombi_gui import Campaign
from tests.sheets.lab import DESIGN, RECIPE_HEADER, RECIPES, saved

PLANS = [
    "G1-01,,,,,,",
    "G1-01,2,0,98,200,1,=CH2 feed",
    "G1-01,2.03,0,98,204,1,=CH2 feed",
    "G1-02,,,,,,",
    ",2,0,98,200,1,=CH2 feed",
    ",2.03,0,98,204,1,=CH2 feed",
    ",12.5,1,86.5,400,5,007",
    ",7,0,93,250,,NA",
]
RESULTS = st.tuples(st.sampled_from(["", "1", "2", "<1", "failed"]), st.sampled_from(["", "", "5"]))
SHEETS = st.lists(st.tuples(st.sampled_from(PLANS), RESULTS), min_size=1, max_size=6)


@settings(max_examples=40)
@given(SHEETS, SHEETS)
def test_a_sheet_loads_once_and_all_its_results_are_kept(tmp_path_factory, first, second):
    folder = tmp_path_factory.mktemp("twice")
    campaign = Campaign.create(folder / "lab.softcombi", DESIGN)
    for recipe in RECIPES:
        campaign.add(recipe)
    for rows in (first, second):
        lines = [f"id,{RECIPE_HEADER},Yield,Rate", *(",".join([plan, *results]) for plan, results in rows)]
        path = saved(folder, "\n".join(lines))
        campaign.load(path, accept=True)
        assert campaign.load(path, accept=True) == "Nothing changed"
        if rows is first:
            wanted = Counter(float(cell.strip("<")) for _, (cell, _) in rows if cell not in ("", "failed"))
            assert Counter(campaign.experiments()["Yield"].dropna()) == wanted
