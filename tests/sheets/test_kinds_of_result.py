"""Grades, lower limits, error margins and curves: read, stored, written out again and revised."""

import math

import numpy as np
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.cli.app import run_command
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.xml import from_xml, to_xml
from softcombi_gui.experiments.results import Above, WithMargin
from tests.sheets.lab import asked, saved

PLAIN = '<response name="Y"/>'
GRADED = '<response name="Stable"><grade name="fail"/><grade name="pass"/></response>'
LIMIT = '<limit response="Stable" min="pass"/>'
CURVE = '<covariate name="TOS" unit="h"/><response name="Y" against="TOS"/>'
DERIVED = '<response name="Y5" of="Y" take="value" at="5"/><response name="k" of="Y" take="decay"/>'


def xml(responses):
    factor = '<condition name="Test"><element name="a" min="0" max="1" step="0.01"/></condition>'
    return f'<design>{factor}{responses}<objective goal="maximize" formula="Y"/></design>'


@pytest.fixture
def start(tmp_path):
    def start(responses, text=None, **options):
        campaign = Campaign.create(tmp_path / "lab.softcombi", from_xml(xml(responses)), seed=1)
        if text:
            campaign.load(saved(tmp_path, text), **options)
            assert not campaign.preview(saved(tmp_path, text), **options).settled()
        return Campaign.open(campaign.path)

    return start


def test_a_failed_test_is_not_a_failed_run_and_a_limit_names_a_grade(start, tmp_path):
    campaign = start(PLAIN + GRADED + LIMIT, "a,Y,Stable\n0.1,10,PASS\n0.5,50,fail\n")
    history = campaign.history()
    assert history.states.tolist() == ["measured", "measured"]
    assert campaign.experiments()["Stable"].tolist() == ["pass", "fail"]
    assert history.ids[history.leaders].tolist() == ["G0-01"]
    assert 'min="pass"' in to_xml(campaign.design)
    assert asked(campaign.preview(saved(tmp_path, "id,Stable\nG0-01,failed\n"))) == ["B2"]


def test_proposals_keep_to_where_the_grade_is_reached(start):
    rows = "".join(f"{a / 20},{a},{'pass' if a <= 10 else 'fail'}\n" for a in range(0, 21, 2))
    proposed = start(PLAIN + GRADED + LIMIT, "a,Y,Stable\n" + rows).propose(2)["a"]
    assert proposed.between(0.4, 0.6).all()


def test_grades_go_by_name_through_a_revision(start):
    campaign = start(PLAIN + GRADED, "a,Y,Stable\n0.1,10,pass\n0.5,50,fail\n")
    three = GRADED.replace('<grade name="pass"/>', '<grade name="close"/><grade name="pass"/>')
    campaign.revise(from_xml(xml(PLAIN + three)))
    assert campaign.history().responses[:, 1].tolist() == [2, 0]
    campaign.revise(from_xml(xml(PLAIN + three.replace("pass", "good"))))
    assert campaign.experiments()["Stable"].tolist() == ["good", "fail"]
    with pytest.raises(SoftCombiError, match="'good', which is not a grade"):
        campaign.revise(from_xml(xml(PLAIN + GRADED)))


@pytest.mark.parametrize(
    ("responses", "cause"),
    [
        (PLAIN + GRADED + LIMIT.replace("pass", "pas"), "Did you mean 'pass'"),
        (PLAIN + '<limit response="Y" min="pass"/>', "not a number"),
        ('<response name="Y"><grade name="fine"/></response>', "only one grade"),
        ('<response name="Y" against="TOS"/>', "no covariate"),
        (PLAIN + DERIVED, "no curve"),
        (CURVE + '<response name="Z" of="Y" take="value"/>', "needs one"),
    ],
)
def test_a_design_that_makes_no_sense_is_refused(responses, cause):
    with pytest.raises(SoftCombiError, match=cause):
        parse_design(xml(responses))


@pytest.mark.parametrize(
    "text", ["a,Y\n0.1,70 ± 4\n0.2,5\n", "a,Y,Y sd\n0.1,70,4\n0.2,5,\n", "a,Y,±\n0.1,70,±4\n0.2,5,\n"]
)
def test_an_error_margin_in_the_cell_or_beside_it(start, text):
    np.testing.assert_equal(start(PLAIN, text).history().margins["Y"], [4, np.nan])


@pytest.mark.parametrize(("margin", "best"), [(40, 50), (0.5, 70)])
def test_a_doubtful_result_does_not_outrank_a_sure_one(start, margin, best):
    sure = "".join(f"{a},{y} ± 0.5\n" for a, y in ((0.2, 34), (0.4, 46), (0.6, 50), (0.8, 46), (1, 34)))
    campaign = start(PLAIN, f"a,Y\n0,70 ± {margin}\n{sure}")
    assert campaign.insight().best(1)["measured"][0] == best


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_all_kinds_come_back_from_an_export_and_from_a_frame(start, tmp_path, ending):
    campaign = start(PLAIN + GRADED, "a,Y,Stable\n0.1,≥90,pass\n0.5,70 ± 4,fail\n0.9,<1,\n1,5 ± 0.12345678901234,\n")
    campaign.export(tmp_path / f"all.{ending}")
    assert not campaign.preview(tmp_path / f"all.{ending}").settled()
    assert campaign.record(campaign.experiments()) == "Nothing changed"
    copy = Campaign.create(tmp_path / "copy.softcombi", campaign.design)
    copy.load(tmp_path / f"all.{ending}", answers={"campaign": "earlier"})
    assert [copy.history().result(row, 0) for row in (0, 1)] == [Above(90), WithMargin(70, 4)]


def test_a_conversion_carries_the_margin_and_a_plain_number_ends_a_limit(start, tmp_path):
    campaign = start(PLAIN, "a,Y\n0.1,≥90\n0.5,70 ± 4\n")
    campaign.revise(from_xml(xml('<response name="Y" unit="K"/>')), conversions={"Y": "2 * x + 1"})
    assert [campaign.history().result(row, 0) for row in (0, 1)] == [Above(181), WithMargin(141, 8)]
    campaign.load(saved(tmp_path, "id,Y (K)\nG0-01,181\nG0-02,141\n"))
    assert [campaign.history().result(row, 0) for row in (0, 1)] == [181, WithMargin(141, 8)]


def test_responses_are_derived_from_the_points_of_a_curve(start):
    text = "a,TOS (min),Y\n" + "".join(f"0.5,{60 * t},{80 * math.exp(-0.1 * t)}\n" for t in (0, 2, 8))
    campaign = start(CURVE + DERIVED, text, answers={"B": "x / 60"})
    y0, y2, y8 = (80 * math.exp(-0.1 * t) for t in (0, 2, 8))
    [row] = campaign.experiments()[["Y", "Y5", "k"]].to_numpy().tolist()
    assert row == pytest.approx([((y0 + y2) + 3 * (y2 + y8)) / 8, (y2 + y8) / 2, 0.1])
    assert campaign.curves()["x"].tolist() == [0, 2, 8]


def test_a_curve_grows_with_later_sheets_and_a_value_waits_for_its_time(start, tmp_path):
    campaign = start(CURVE.replace('"TOS"/>', '"TOS" take="value" at="5"/>'))
    campaign.propose(1)
    campaign.load(saved(tmp_path, "id,TOS,Y\nG1-01,1,50\nG1-01,3,40\n"))
    assert campaign.history().states.tolist() == ["pending"]
    campaign.load(saved(tmp_path, "id,TOS,Y\nG1-01,7,20\n"))
    assert Campaign.open(campaign.path).experiments()[["Y", "state"]].iloc[0].tolist() == [30, "measured"]


def test_a_time_that_recurs_begins_a_replicate(start):
    campaign = start(CURVE, "a,TOS,Y\n0.5,1,50\n0.5,3,40\n0.5,1,60\n0.5,3,50\n")
    assert campaign.experiments()["Y"].tolist() == [45, 55]


def test_a_later_design_derives_more_from_the_stored_points(start):
    campaign = start(CURVE, "a,TOS,Y\n0.5,0,80\n0.5,10,40\n")
    campaign.revise(from_xml(xml(CURVE.replace('"TOS"/>', '"TOS" take="last"/>') + DERIVED)))
    assert campaign.experiments()[["Y", "Y5", "k"]].iloc[0].tolist() == pytest.approx([40, 60, math.log(2) / 10])


def test_rows_at_several_times_are_not_taken_for_replicates(start, tmp_path):
    campaign = start(PLAIN)
    campaign.propose(2)
    assert not campaign.preview(saved(tmp_path, "id,Repeat,Y\nG1-01,1,5\nG1-01,2,6\nG1-01,3,7\n")).questions
    path = saved(tmp_path, "id,TOS (h),Y\nG1-01,1,50\n,3,40\n,5,30\nG1-02,1,20\n,3,10\n")
    assert asked(campaign.preview(path, answers={"ditto": "above"})) == ["curve"]
    campaign.load(path, answers={"ditto": "above", "curve": "last"})
    assert campaign.experiments()["Y"].tolist() == [30, 10]
    assert (campaign.design.unit_of("TOS"), len(campaign.curves())) == ("h", 5)


def test_the_report_and_the_command_line_show_curves_and_grades(start, tmp_path, capsys):
    rows = "".join(f"{a / 10},{t},{50 + a - t},{'pass' if a % 2 else 'fail'}\n" for a in range(8) for t in (0, 9))
    campaign = start(CURVE + GRADED + LIMIT, "a,TOS,Y,Stable\n" + rows)
    campaign.report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Y against TOS" in report and "Stable at least pass" in report
    assert run_command(["curves", str(campaign.path)]) == run_command(["status", str(campaign.path)]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "G0-08 Y TOS 9 48" in said and "G0-08 52.5 (from 2 points) pass" in said
