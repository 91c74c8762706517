"""What can befall a campaign file."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import Engine, event

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.experiments.changes import Additions, Changes
from softcombi_gui.jobs import drain
from softcombi_gui.store import journal
from softcombi_gui.strategies.request import Request
from tests.campaign.lab import RECIPES, RESPONSES, design, started

MANY = Changes(additions=Additions(np.tile(RECIPES, (200, 1)), np.tile(RESPONSES, (200, 1))))


@pytest.fixture
def campaign(tmp_path):
    return started(tmp_path / "c.softcombi")


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@contextmanager
def on(name, listener):
    event.listen(Engine, name, listener)
    try:
        yield
    finally:
        event.remove(Engine, name, listener)


def test_a_campaign_is_one_file_whatever_its_name(tmp_path):
    path = tmp_path / "Öl 50% #1 a@b.softcombi"
    assert started(path).name == "Öl 50% #1 a@b"
    assert list(tmp_path.iterdir()) == [path]
    assert len(Campaign.open(path.rename(tmp_path / "moved")).history()) == 4


def test_nothing_is_overwritten_or_left_behind_by_a_mistake(campaign, tmp_path):
    before = campaign.path.read_bytes()
    with pytest.raises(SoftCombiError, match="exists already"):
        Campaign.create(campaign.path, design())
    with pytest.raises(SoftCombiError, match="cannot be made"):
        Campaign.create(tmp_path / "no" / "c.softcombi", design())
    with pytest.raises(SoftCombiError, match="cannot be read"):
        Campaign.create(tmp_path / "d.softcombi", tmp_path / "missing.xml")
    with pytest.raises(SoftCombiError, match="seed"):
        Campaign.create(tmp_path / "d.softcombi", design(), seed=-1)
    with pytest.raises(SoftCombiError, match="no such campaign"):
        Campaign.open(tmp_path / "d.softcombi")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


HARM = {
    "empty": lambda path: path.write_bytes(b""),
    "text": lambda path: path.write_bytes(b"id,Yield\n" * 50),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-5000]),
    "one digit": lambda path: path.write_bytes(path.read_bytes().replace(b"[20.0,40.0", b"[20.0,90.0")),
    "not text": lambda path: path.write_bytes(path.read_bytes().replace(b"[20.0,40.0", b"[20.0,\xff0.0")),
    "lost action": lambda path: execute(path, "DELETE FROM softcombi_actions WHERE number = 2"),
    "lost table": lambda path: execute(path, "DROP TABLE softcombi_campaigns"),
    "lost count": lambda path: execute(path, "UPDATE softcombi_campaigns SET actions = 0, checksum = 0"),
}


@pytest.mark.parametrize("harm", HARM)
def test_a_damaged_file_is_refused_and_left_untouched(campaign, harm):
    HARM[harm](campaign.path)
    before = campaign.path.read_bytes()
    with pytest.raises(SoftCombiError, match=r"c\.softcombi: .*damaged"):
        Campaign.open(campaign.path)
    assert [path.read_bytes() for path in campaign.path.parent.iterdir()] == [before]


def test_a_newer_file_is_refused_and_left_untouched(campaign):
    execute(campaign.path, "UPDATE softcombi_campaigns SET format = 3")
    with pytest.raises(SoftCombiError, match="newer SoftCombi"):
        campaign.note("G0-01", "late")
    execute(campaign.path, "ALTER TABLE softcombi_campaigns DROP COLUMN checksum")
    before = campaign.path.read_bytes()
    with pytest.raises(SoftCombiError, match=r"newer SoftCombi.*Update"):
        Campaign.open(campaign.path)
    assert campaign.path.read_bytes() == before


def test_a_backup_put_in_place_of_an_open_campaign_is_noticed(campaign, tmp_path):
    backup = Campaign.open(shutil.copy(campaign.path, tmp_path / "backup"))
    backup.note("G0-01", "from the backup")
    campaign.note("G0-02", "overwritten")
    shutil.copy(backup.path, campaign.path)
    assert list(campaign.history().notes) == ["from the backup", "", "", ""]


def test_a_full_disk_loses_nothing(campaign):
    before = campaign.path.read_bytes()
    no_more_pages = on("connect", lambda database, _: database.execute("PRAGMA max_page_count = 1"))
    with no_more_pages, pytest.raises(SoftCombiError, match="disk is full"):
        campaign.apply(MANY)
    assert (campaign.path.read_bytes(), len(campaign.history())) == (before, 4)
    campaign.apply(MANY)
    assert len(campaign.history()) == 804


def test_the_sheet_is_taken_back_when_its_generation_cannot_be_stored(campaign, tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "TIMEOUT_SECONDS", 0)
    campaign = Campaign.open(campaign.path)
    draft = drain(campaign.proposing(Request(size=2)))
    # A reader lets the writer get as far as the commit.
    with closing(sqlite3.connect(campaign.path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM softcombi_actions;")
        with pytest.raises(SoftCombiError, match="Another window or program"):
            campaign.accept(draft, tmp_path / "g1.csv")
    assert list(tmp_path.iterdir()) == [campaign.path]
    campaign.accept(draft, tmp_path / "g1.csv")
    assert campaign.status().pending == 2


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions")
@pytest.mark.parametrize("file_mode", [0o444, 0o666])
def test_a_read_only_folder_can_be_read_and_says_why_it_cannot_be_written(file_mode):
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as name:
        path = started(Path(name, "c.softcombi")).path
        path.chmod(file_mode)
        path.parent.chmod(0o555)
        os.seteuid(user or 65534)  # permissions do not bind root
        try:
            campaign = Campaign.open(path)
            with pytest.raises(SoftCombiError, match="read-only"):
                campaign.exclude("G0-01")
            with pytest.raises(SoftCombiError, match="Permission denied"):
                Campaign.create(path.with_name("d.softcombi"), design())
        finally:
            os.seteuid(user)
        assert campaign.history().usable.sum() == 4
