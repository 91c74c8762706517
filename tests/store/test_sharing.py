"""Several writers on one campaign, in a file and on the server that `.ci/postgres` starts."""

import os
import traceback
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from pandas.testing import assert_frame_equal
from sqlalchemy import NullPool, create_engine, make_url, text

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.cli.app import run_command
from softcombi_gui.experiments.changes import Additions, Changes
from softcombi_gui.store import journal
from softcombi_gui.store.location import Location
from tests.campaign.lab import RECIPES, RESPONSES, design, measured, result, started


@pytest.fixture
def url():
    if not os.environ.get("SOFTCOMBI_TEST_DATABASE"):
        pytest.skip("needs a server: run under .ci/postgres")
    return os.environ["SOFTCOMBI_TEST_DATABASE"]


@pytest.fixture
def name():
    return f"γ'; DROP TABLE softcombi_actions; -- {uuid.uuid4().hex}"


@pytest.fixture(params=["file", "server"])
def windows(request, tmp_path, name):
    place = (tmp_path / "c.softcombi", None) if request.param == "file" else (request.getfixturevalue("url"), name)
    return [started(*place), *(Campaign.open(*place) for _ in range(3))]


def test_writers_at_once_lose_nothing(windows):
    def work(campaign):
        return [campaign.replicate("G0-01")[0] for _ in range(6)]

    with ThreadPoolExecutor(4) as pool:
        added = [name for names in pool.map(work, windows) for name in names]
    assert len(set(added)) == 24
    assert all(sorted(window.history().ids[4:]) == sorted(added) for window in windows)


def test_a_history_is_reused_until_anyone_changes_the_campaign(windows):
    seen = windows[0].history()
    assert windows[0].history() is seen
    windows[1].note("G0-01", "blue")
    assert (windows[0].history().notes[0], seen.notes[0]) == ("blue", "")


def test_a_stale_edit_does_not_overwrite_a_newer_value(windows):
    mine, theirs, *_ = windows
    seen = mine.history()
    theirs.apply(Changes([result("G0-01", 25.0, old=20.0)]))
    with pytest.raises(SoftCombiError, match="G0-01, Conversion: Someone has changed it to 25"):
        mine.apply(Changes([result("G0-01", 22.0, old=20.0)], basis=seen))
    mine.apply(Changes([result("G0-02", 41.0, old=40.0)], basis=seen))
    assert theirs.history().responses[:2, 0].tolist() == [25, 41]


def test_two_windows_do_not_both_add_the_same_sheet(windows):
    plans = [Changes(additions=Additions(RECIPES, RESPONSES + 1), basis=window.history()) for window in windows]
    windows[0].apply(plans[0])
    with pytest.raises(SoftCombiError, match="in the meantime"):
        windows[1].apply(plans[1])
    assert len(windows[1].history()) == 8


def test_changes_planned_under_another_design_are_refused(windows):
    seen = windows[0].history()
    windows[1].revise(design(("°C", "K")), conversions={"Temperature": "x + 273"})
    with pytest.raises(SoftCombiError, match="revised in the meantime"):
        windows[0].apply(Changes(additions=Additions(RECIPES, RESPONSES), basis=seen))


def test_a_server_gives_the_same_campaign_as_a_file_and_keeps_others_apart(url, name, tmp_path):
    neighbour = Campaign.create(url, design(), name=name + " 2")
    on_file, on_server = started(tmp_path / "c.softcombi"), started(url, name)
    for campaign in (on_file, on_server):
        campaign.record(measured(campaign.propose(4)).assign(note="γ ≥ \0"))
    assert_frame_equal(Campaign.open(url, name=name).experiments(), on_file.experiments(), check_exact=True)
    assert neighbour.experiments().empty
    assert {name, neighbour.name} <= set(Campaign.names_at(url))
    with pytest.raises(SoftCombiError, match="exists already"):
        Campaign.create(url, design(), name=name)
    with pytest.raises(SoftCombiError, match="no such campaign"):
        Campaign.open(url, name=name + "x")


def test_a_writer_that_falls_silent_does_not_keep_the_campaign_locked(url, name, monkeypatch):
    monkeypatch.setattr(journal, "SILENCE_SECONDS", 1)
    campaign = started(url, name)
    silent = journal.Journal(Location.of(url, name))
    head = journal.Head().after(silent.read(journal.Head())[1])
    with pytest.raises(SoftCombiError, match="gave up waiting"), silent.appending(head, b"{}"):
        campaign.note("G0-01", "blue")
    assert Campaign.open(url, name=name).history().notes[0] == "blue"


def test_the_password_is_neither_stored_nor_shown(url, name, tmp_path, capsys):
    sheet, named = tmp_path / "g1.csv", ["--name", name]
    wrong = make_url(url).set(password="wrong-horse").render_as_string(hide_password=False)
    assert run_command(["new", url, "--design", "odhp", *named]) == 0
    assert run_command(["propose", url, "--size", "3", "--out", str(sheet), *named]) == 0
    assert run_command(["status", url, *named]) == run_command(["log", url, *named]) == 0
    assert run_command(["status", url]) == run_command(["redo", url, *named]) == 1
    assert run_command(["status", wrong, *named]) == run_command(["status", url + "_missing", *named]) == 1
    with pytest.raises(SoftCombiError, match="authentication failed") as refusal:
        Campaign.open(wrong, name=name)
    with create_engine(Location.of(url).url, poolclass=NullPool).connect() as connection:
        stored = [connection.execute(text(f"SELECT * FROM softcombi_{t}")).all() for t in ("campaigns", "actions")]
    campaign = Campaign.open(url, name=name)
    seen = [*capsys.readouterr(), sheet.read_text("utf-8"), repr(campaign), campaign.location]
    seen += [*traceback.format_exception(refusal.value), *(str(tuple(row)) for rows in stored for row in rows)]
    assert "3 awaiting results" in seen[0]
    assert not any(secret in part for part in seen for secret in (make_url(url).password, "wrong-horse"))


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:top@secret@server/lab",
        "postgresql://me:secret/lab",
        "postgresql:/me:secret@server/lab",
        "nosuchbase://me:secret@server/lab",
    ],
)
def test_a_url_that_cannot_be_used_is_not_echoed(url):
    with pytest.raises(SoftCombiError, match="postgresql://user@server") as refusal:
        Campaign.open(url, name="gold")
    assert "secret" not in "".join(traceback.format_exception(refusal.value))


def test_a_password_among_the_options_is_not_shown():
    assert str(Location.of("postgresql://me@server:5433/lab?password=secret", "gold")) == (
        "postgresql://me@server:5433/lab, campaign 'gold'"
    )
