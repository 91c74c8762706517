"""Files that a backup or a virus scanner has open, and names that Windows does not allow."""

import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from softcombi_gui import SoftCombiError, file_locks, file_names
from softcombi_gui.sheets.formats.files import replace_file
from softcombi_gui.store import journal
from tests.campaign.lab import started


@pytest.fixture
def reading(monkeypatch):
    """`with reading(path, seconds)` holds a file as a backup does. Off Windows, the lock is simulated."""
    held = set()

    def replace(source, target, original=Path.replace):
        if target in held:
            raise PermissionError
        return original(source, target)

    def hold(path):
        if sys.platform == "win32":
            import _winapi

            share_reading = 1
            handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
            return lambda: _winapi.CloseHandle(handle)
        monkeypatch.setattr(Path, "replace", replace)
        monkeypatch.setattr(file_locks, "is_locked", lambda path, writing: writing and path in held)
        held.add(path)
        return held.clear

    @contextmanager
    def holding(path, seconds=None):
        done = threading.Event()
        release = hold(path)
        backup = threading.Thread(target=lambda: (done.wait(seconds), release()))
        backup.start()
        try:
            yield
        finally:
            done.set()
            backup.join()

    return holding


def test_a_change_waits_for_a_backup(reading, tmp_path):
    campaign = started(tmp_path / "c.softcombi")
    with reading(campaign.path, 0.3):
        campaign.note("G0-01", "blue")
    assert campaign.history().notes[0] == "blue"


def test_a_campaign_that_stays_held_can_be_read_and_is_not_called_read_only(reading, tmp_path, monkeypatch):
    campaign = started(tmp_path / "c.softcombi")
    monkeypatch.setattr(journal, "TIMEOUT_SECONDS", 0.1)
    with reading(campaign.path):
        with pytest.raises(SoftCombiError, match="Another window or program is holding"):
            campaign.note("G0-01", "blue")
        assert campaign.history().notes[0] == ""


def test_a_read_only_file_is_not_called_locked(tmp_path):
    (path := tmp_path / "c").touch()
    path.chmod(0o444)
    assert not file_locks.is_locked(path, writing=True)


def test_a_file_is_replaced_once_a_scanner_lets_go(reading, tmp_path, monkeypatch):
    monkeypatch.setattr(file_locks, "RETRY_SECONDS", 30)
    (path := tmp_path / "g1.csv").write_bytes(b"old")
    with reading(path, 0.2):
        replace_file(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_left_as_it_was(reading, tmp_path, monkeypatch):
    monkeypatch.setattr(file_locks, "RETRY_SECONDS", 0.1)
    (path := tmp_path / "g1.csv").write_bytes(b"old")
    with reading(path), pytest.raises(SoftCombiError, match="open in another program"):
        replace_file(path, b"new")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"g1.csv": b"old"}


@pytest.mark.parametrize("stem", ["Pt:Sn", "why?", "aux", "CON .old"])
def test_a_name_that_windows_reserves_is_refused_there(stem, tmp_path, monkeypatch):
    monkeypatch.setattr(file_names, "ON_WINDOWS", True)
    with pytest.raises(SoftCombiError, match="Windows does not allow this name"):
        started(tmp_path / f"{stem}.softcombi")
    with pytest.raises(SoftCombiError, match="Windows does not allow this name"):
        replace_file(tmp_path / f"{stem}.csv", b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Pt:Sn/Al₂O₃", "Pt-Sn-Al₂O₃"),
        ("Aux.softcombi", "Aux-.softcombi"),
        (" etc. ", "etc"),
        ("Conversion", "Conversion"),
    ],
)
def test_a_suggested_name_suits_every_system(text, name):
    assert file_names.portable_name(text) == name
