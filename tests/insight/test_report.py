import subprocess
import sys
from dataclasses import replace

import lxml.etree
import lxml.html
import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign
from softcombi_gui.charts.svg import chart_svg
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.report.contents import compile_report
from softcombi_gui.insight.report.pages import screen_html
from softcombi_gui.insight.views.view import View
from softcombi_gui.jobs import drain
from tests.insight.planted import KINDS, MARKUP, OXIDES, history_of, sloping


def report_of(history):
    report = drain(compile_report(Insight(history), "Title", {}, View("Method", [])))
    for chart in (chart for view in report.views for chart in view.charts):
        drawing = str(chart_svg(chart, 470))
        numbers = [
            value
            for node in lxml.etree.fromstring(drawing).iter()
            if "image" not in node.tag
            for value in node.values()
        ]
        assert not [value for value in numbers if "nan" in value or "inf" in value], chart.title
    return report, lxml.html.fromstring(screen_html(report))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_design_has_a_report_at_every_stage(kind):
    history = history_of(KINDS[kind], sloping(KINDS[kind]), 30, noise=0.1)
    for count in (0, 1, 3):
        assert report_of(history.rows(slice(count)))[0].outlook.verdict == "go on"
    titles = [view.title for view in report_of(history)[0].views]
    assert {"Progress", "Best catalysts", "Elements", "What matters", "Trade-offs", "Design"} <= set(titles)
    assert any(title.startswith("Analysis of variance") for title in titles)


def test_untidy_results_have_a_report():
    design = KINDS["nested, with a front and a limit"]
    history = history_of(design, sloping(design), 40, noise=0.1)
    recipes, responses, states = history.recipes.copy(), history.responses.copy(), history.states.copy()
    recipes[:20, :-1] *= 1.37  # off the steps, past the bounds and over the total
    recipes[20:23, -1] = 5  # an option that the design no longer has
    responses[::4, 0], responses[30:], states[30:] = np.nan, np.nan, ["failed", "pending"] * 5
    untidy = replace(history, recipes=recipes, responses=responses, states=states, generations=np.arange(40) // 20)
    assert "Maps" in [view.title for view in report_of(untidy)[0].views]


def test_results_that_are_all_alike_have_a_report():
    flat = history_of(OXIDES, lambda table: np.zeros(len(table)), 20, noise=0)
    assert "noise" in report_of(flat)[0].headlines[1]


def test_names_stay_text_and_nothing_is_fetched():
    _, page = report_of(history_of(MARKUP, sloping(MARKUP), 30, noise=0.1))
    assert not page.xpath("//b | //i | //script | //link | //img")
    for name in ("<b>", "γ-Al2O3", "<script>&amp;", "<i>Yield"):
        assert name in page.text_content()
    assert "<b>" in [text.text for text in page.xpath("//svg/text")]
    links = page.xpath("//@*[contains(name(), 'href') or name() = 'src']")
    assert links and all(link.startswith(("#", "data:")) for link in links)


@pytest.fixture
def campaign(tmp_path):
    made = Campaign.create(tmp_path / "study.softcombi", KINDS["one condition"], seed=4242)
    recipes = made.propose(8)
    made.record(pd.DataFrame({"id": recipes["id"], "Yield": recipes["T"] / 10}))
    return made


def test_the_command_writes_the_report_without_qt(campaign, tmp_path):
    out = tmp_path / "report.html"
    script = (
        "import sys; from softcombi_gui.cli.app import run_command;"
        "sys.exit(run_command(sys.argv[1:]) or 'PySide6' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, "report", str(campaign.path), "--out", str(out)], check=True)
    text = lxml.html.fromstring(out.read_bytes()).text_content()
    assert all(
        part in text for part in ("seed 4242", "guided", '<element name="T"', campaign.insight().best()["id"][0])
    )


def test_a_report_replaces_no_campaign_and_names_a_missing_folder(campaign, tmp_path):
    before = campaign.path.read_bytes()
    with pytest.raises(SoftCombiError, match=r"\.html"):
        campaign.report(campaign.path)
    assert campaign.path.read_bytes() == before
    with pytest.raises(SoftCombiError, match="folder does not exist"):
        campaign.report(tmp_path / "nowhere" / "report.html")


def test_the_insight_is_kept_until_the_campaign_changes(campaign):
    insight = campaign.insight()
    assert campaign.insight() is insight
    leader = insight.best()["id"][0]
    campaign.exclude([leader])
    assert leader not in list(campaign.insight().best()["id"])


@pytest.mark.parametrize("wild", [1e200, -1e200])
@pytest.mark.parametrize("kind", ["one condition", "nested, with a front and a limit"])
def test_an_enormous_result_has_a_report(kind, wild):
    history = history_of(KINDS[kind], sloping(KINDS[kind]), 30, noise=0.1)
    history.responses[3, 0] = wild
    report, _ = report_of(history)
    assert {"Best catalysts", "What matters", "Outliers"} <= {view.title for view in report.views}
    assert "G1-04" in list(Insight(history).outliers()["id"])


def test_the_analysis_of_one_response_does_not_consult_the_models_of_others():
    design = KINDS["nested, with a front and a limit"]
    forecast = drain(Insight(history_of(design, sloping(design), 20)).analysis("S").forecast())
    assert list(forecast.own[0].models) == ["S"]
