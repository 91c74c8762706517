"""The layouts that laboratories keep: slots, ticks, values written once, fractions, and what a design lacks."""

import zipfile

import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.xml import from_xml
from tests.sheets.lab import asked, saved

METALS = "".join(f'<element name="{name}" min="0.5" max="10" step="0.5"/>' for name in ("Pt", "Na", "Mo"))
XML = f"""
<design>
  <compound name="Catalyst" unit="wt%">
    <section name="Metals" select="2">{METALS}</section>
    <element name="TiO2" balance="true"/>
  </compound>
  <condition name="Making">
    <element name="T" min="400" max="800" step="10" unit="°C"/>
    <choice name="Method"><option name="Impregnation"/><option name="Sol-gel"/></choice>
  </condition>
  <response name="Y"/>
  <objective goal="maximize" formula="Y"/>
</design>
"""
USUAL = {"T": 500, "Method": "Sol-gel"}


@pytest.fixture
def campaign(tmp_path):
    return Campaign.create(tmp_path / "lab.softcombi", from_xml(XML), seed=1)


@pytest.fixture
def preview(campaign, tmp_path):
    return lambda text, **options: campaign.preview(saved(tmp_path, text), **options)


@pytest.fixture
def load(campaign, preview):
    def load(text, *columns, **options):
        campaign.apply(preview(text, **options).settled())
        assert not preview(text, **options).settled(), "loading it twice must change nothing"
        return campaign.experiments()[list(columns)].fillna(-1).to_numpy().tolist()

    return load


@pytest.mark.parametrize(
    "header", ["M1,M1 wt%,M2,M2 wt%", "Metal 1,Loading 1,Metal 2,Loading 2", "Metal,wt%,Promoter,Amount (wt%)"]
)
def test_slots_in_any_order_with_none_and_a_metal_named_twice(load, header):
    text = f"{header},Y\nPt,1,Na,4,7\nNa,2,none,,5\nMo,0.5,pt,3,9\nPt,1,Pt,1.5,2\nMo,1,NA,,1\n"
    expected = [[1, 4, 0, 95], [0, 2, 0, 98], [3, 0, 0.5, 96.5], [2.5, 0, 0, 97.5], [0, 0, 1, 99]]
    assert load(text, "Pt", "Na", "Mo", "TiO2", values=USUAL) == expected


def test_amounts_may_stand_apart_from_their_slots(load):
    assert load("M1,M2,Y,M2 wt%,M1 wt%\nPt,Mo,7,4,1\n", "Pt", "Mo", values=USUAL) == [[1, 4]]


def test_slots_with_no_amounts_ask_for_one(load, preview):
    text = "M1,M2,Y\nPt,Mo,7\nNa,Na,5\n"
    assert asked(preview(text, values=USUAL)) == ["slot amount"]
    assert load(text, "Pt", "Na", "Mo", values=USUAL, answers={"slot amount": 2}) == [[2, 0, 2], [0, 4, 0]]


def test_a_doubt_in_a_slot_points_at_the_sheets_own_cell(load, preview):
    text = "M1,M1 wt%,M2,M2 wt%,Y\nPt,1,Mo,lots,7\nNa,,none,,5\n"
    assert asked(preview(text, values=USUAL)) == ["B3"]
    assert asked(preview(text, values=USUAL, answers={"B3": 2})) == ["D2"]
    assert load(text, "Mo", "Na", values=USUAL, answers={"B3": 2, "D2": 3}) == [[3, 0], [0, 2]]


def test_slots_in_another_unit_are_one_question(preview):
    assert asked(preview("M1,M1 mol%,M2,M2 mol%,Y\nPt,1,Mo,2,7\nMo,1,Pt,3,7\n", values=USUAL)) == ["B"]


@pytest.mark.parametrize(
    ("header", "yes", "no"), [("Impregnation,Sol-gel", 1, 0), ("Method_Impregnation,Method: sol-gel", "x", "")]
)
def test_ticked_columns_are_one_choice(load, preview, header, yes, no):
    text = f"Pt,T,{header},Y\n1,500,{yes},{no},4\n2,500,{no},{yes},9\n"
    assert asked(preview(text + f"3,500,{yes},{yes},1\n")) == ["D4"]
    assert load(text, "Method") == [["Impregnation"], ["Sol-gel"]]


DITTO = "Pt,Mo,Method,T,Y\n2,1,Sol-gel,500,30\n,,,600,45\n,,,700,41\n3,,Impregnation,500,22\n,,,600,35\n"


def test_values_written_once_are_one_question(load, preview):
    [question] = preview(DITTO).questions
    assert (question.key, question.suggested, question.place) == ("ditto", "above", "cell A3 (Pt)")
    expected = [[2, 1, "Sol-gel"]] * 3 + [[3, 0, "Impregnation"]] * 2
    assert load(DITTO, "Pt", "Mo", "Method", answers={"ditto": "above"}) == expected


def test_a_row_with_no_amounts_is_the_bare_support_only_if_the_user_says_so(load, preview):
    text = "Pt,Mo,Y\n,,1\n2,,30\n"
    assert list(preview(text, values=USUAL).questions[0].choices) == ["keep"]
    assert load(text, "TiO2", values=USUAL, answers={"ditto": "keep"}) == [[100], [98]]


@pytest.mark.parametrize(("answer", "platinum"), [(4, [4, 4, 4, 3, 3]), ("skip", [3, 3])])
def test_an_answer_for_a_cell_holds_for_the_rows_that_it_is_written_for(load, preview, answer, platinum):
    text = DITTO.replace("2,1,", "two,1,")
    assert asked(preview(text, answers={"ditto": "above"})) == ["A2+"]
    assert load(text, "Pt", answers={"ditto": "above", "A2+": answer}) == [[amount] for amount in platinum]


def test_cells_merged_in_an_ods_hold_for_their_rows(campaign, tmp_path):
    def cell(value, spanned=1):
        kind = (
            'office:value-type="string"'
            if isinstance(value, str)
            else f'office:value-type="float" office:value="{value}"'
        )
        spans = f'table:number-rows-spanned="{spanned}"'
        return f"<table:table-cell {kind} {spans}><text:p>{value}</text:p></table:table-cell>"

    rows = [cell("Pt") + cell("Y"), cell(2, spanned=2) + cell(5), "<table:covered-table-cell/>" + cell(6)]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "merged.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">{table}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    campaign.load(tmp_path / "merged.ods", values=USUAL)
    assert campaign.experiments()["Pt"].tolist() == [2, 2]


def test_fractions_for_percentages_are_questioned_but_small_amounts_are_not(load, preview):
    assert not preview("Pt,Mo,Y\n0.5,0,1\n0,0.5,2\n", values=USUAL).questions
    text = "Pt,Mo,Y\n0.02,0.05,1\n0.01,0,2\n"
    assert asked(preview(text, values=USUAL)) == ["fractions Catalyst"]
    assert load(text, "Pt", "TiO2", values=USUAL, answers={"fractions Catalyst": "percent"}) == [[2, 93], [1, 99]]


def test_bal_is_what_the_others_leave(load):
    assert load("Pt,TiO2,Y\n2,bal.,1\n", "TiO2", values=USUAL) == [[98]]


@pytest.mark.parametrize("text", ["Pt,Y\ntotal,5\nmean,3\n", "Pt,Lab,Y\n,north,\n,south,\n"])
def test_a_file_of_which_no_row_is_read_does_not_pass_for_unchanged(campaign, tmp_path, text):
    with pytest.raises(SoftCombiError, match="no row has an id or a recipe"):
        campaign.load(saved(tmp_path, text), values=USUAL, accept=True)


def test_a_new_element_option_and_column_join_the_design_in_one_step(campaign, load, preview):
    text = "Pt,Ce,Method,T,pH,BET,Y\n1,2,Milling,500,7,120,4\n2,0,Sol-gel,600,9,80,5\n"
    assert [(one.key, one.suggested) for one in preview(text).questions] == [("column B", "add")]
    assert [(one.key, one.suggested) for one in preview(text, answers={"column B": "add"}).questions] == [("C2", "add")]
    options = {"answers": {"column B": "add", "C2": "add"}, "add": {"pH": "factor", "BET": "response"}}
    stored = load(text, "Ce", "TiO2", "Method", "pH", "BET", **options)
    assert stored == [[2, 97, "Milling", 7, 120], [0, 98, "Sol-gel", 9, 80]]
    assert Campaign.open(campaign.path).design.parents["Ce"].name == "Metals"
    campaign.undo()
    assert (campaign.design, len(campaign.history())) == (from_xml(XML), 0)


def test_a_new_element_in_a_slot_gets_the_range_of_its_siblings(campaign, load):
    text = "M1,M1 wt%,Y\nPt,1,7\nRe,2,5\n"
    assert load(text, "Re", values=USUAL, answers={"A3": "add"}) == [[0], [2]]
    assert campaign.design.members["Re"].max == 10


def test_two_columns_of_remarks_are_joined(load):
    text = "Pt,Y,Comment,Remarks\n1,2,wet,late\n2,3,,cold\n"
    assert load(text, "note", values=USUAL) == [["Comment: wet; Remarks: late"], ["Remarks: cold"]]
