import pytest

from softcombi_gui import Campaign
from tests.sheets.lab import DESIGN, RECIPES


@pytest.fixture
def campaign(tmp_path):
    """With the pending experiments of `lab.PENDING`."""
    made = Campaign.create(tmp_path / "lab.softcombi", DESIGN, seed=1)
    for recipe in RECIPES:
        made.add(recipe)
    return made
