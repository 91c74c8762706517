import os

import pytest
from hypothesis import HealthCheck, settings

from softcombi_gui import regional

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["SOFTCOMBI_CSV"] = "plain"  # whatever the machine's locale, and in the commands that tests start too

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SYSTEMS = {
    "English": (",", ".", "cp1252"),
    "German": (";", ",", "cp1252"),
    "Swiss": (";", ".", "cp1252"),
    "Polish": (";", ",", "cp1250"),
    "Russian": (";", ",", "cp1251"),
    "Turkish": (";", ",", "cp1254"),
    "Linux": (",", ".", "UTF-8"),
}


@pytest.fixture(autouse=True)
def _western_code_page(monkeypatch):
    monkeypatch.setattr(regional, "code_page", lambda: "cp1252")


@pytest.fixture
def system(monkeypatch):
    """A function that gives the machine the regional settings of one of `SYSTEMS`."""

    def become(name):
        separator, decimal_mark, code_page = SYSTEMS[name]
        monkeypatch.delenv("SOFTCOMBI_CSV", raising=False)
        monkeypatch.setattr(regional, "_system_punctuation", lambda: regional.Punctuation(separator, decimal_mark))
        monkeypatch.setattr(regional, "code_page", lambda: code_page)

    return become
