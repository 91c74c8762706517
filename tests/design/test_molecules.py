import re
import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError, smiles_of
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.molecules import canonical, formula_of, is_spelt_as_smiles, known_molecules, molecule_named
from tests.campaign.lab import XML, design, started
from tests.store.test_version_2 import format_of

SCREEN = pd.DataFrame(
    {
        "Ligand": ["PPh3", "L2", "none", "PPh3", "L2", "none"],
        "Ligand SMILES": ["c1ccccc1P(c1ccccc1)c1ccccc1", "CP(C)C", "", "", "P(C)(C)C", ""],
        "Temperature": [60, 60, 60, 80, 80, 80],
        "Yield": [10, 20, 1, 40, 35, 3],
    }
)


def atoms(formula):
    return Counter({symbol: int(count or 1) for symbol, count in re.findall(r"([A-Z][a-z]?)(\d*)", formula)})


def structures(table, name="Ligand", **options):
    found = Campaign.suggest(table, accept=True, **options)
    assert len(found.settled()[1].additions.recipes) == len(table)
    return {option.name: option.smiles for option in found.design.members[name].options}


def test_each_known_molecule_has_its_formula_and_names_of_its_own():
    molecules = known_molecules()
    assert [one.names[0] for one in molecules if atoms(formula_of(one.smiles)) != atoms(one.formula)] == []
    assert [one.names[0] for one in molecules if re.search("[+-]", formula_of(one.smiles))] == []
    assert len({canonical(one.smiles) for one in molecules}) == len(molecules)
    assert all(molecule_named(name) is one for one in molecules for name in one.names)
    assert smiles_of("K₂CO₃") == smiles_of("potassium carbonate") and smiles_of("t-BuOH") and not smiles_of("Cu")


@pytest.mark.parametrize(
    ("smiles", "words"),
    [
        ("C1CC", "not complete"),
        ("CN(C)(C)C", "too many bonds"),
        ("c1ccnc1", r"\[nH\]"),
        ("CCO ethanol", "from ' ethanol' on"),
        ("CC–O", "from '–O' on"),
        ("CCONa", "square brackets"),
        ("THF", "write C1CCOC1"),
        ("C" * 2001, "2,000 characters"),
    ],
)
def test_a_smiles_that_cannot_be_read_has_place_cause_and_remedy(smiles, words, capfd):
    with pytest.raises(SoftCombiError, match=words) as raised:
        parse_design(XML.replace('name="Dry"', f'name="Dry" smiles="{smiles}"'))
    assert "line 8" in str(raised.value) and "Dry" in str(raised.value)
    assert not capfd.readouterr().err


def test_stereochemistry_isotopes_and_complexes_are_read():
    for smiles in (
        r"F/C=C\F",
        "C[C@@H](N)C(=O)O",
        "[2H]O[2H]",
        "C%10CC%10",
        "Cl[Pd](Cl)(<-N)<-N",
        "*CC*",
        "c1cc[se]c1",
    ):
        assert is_spelt_as_smiles(smiles) and canonical(smiles)


def test_rdkit_is_not_loaded_for_a_design_without_structures():
    program = (
        f"import sys; from softcombi_gui.design.files import *; parse_design({XML!r}); print('rdkit' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("attribute", "told"), [('smiles="O"', "structure of 'Wet'"), ('hunch="unlikely"', "to unlikely")]
)
def test_a_revision_tells_of_structures_and_hunches_and_needs_format_2(tmp_path, attribute, told):
    campaign = started(tmp_path / "a.softcombi")
    before = campaign.experiments()
    assert format_of(campaign.path) == 1
    revised = design(('name="Wet"', f'name="Wet" {attribute}'))
    assert told in " ".join(campaign.revise(revised).remarks)
    assert format_of(campaign.path) == 2 and Campaign.open(campaign.path).design == revised
    pd.testing.assert_frame_equal(campaign.experiments(), before)


def test_a_column_of_smiles_gives_structures_to_the_names_beside_it():
    expected = {"PPh3": SCREEN["Ligand SMILES"][0], "L2": "CP(C)C", "none": ""}
    assert structures(SCREEN) == expected
    assert structures(SCREEN[:4].rename(columns={"Ligand SMILES": "Drawing"})) == expected
    assert structures(SCREEN[["Ligand SMILES", "Temperature", "Ligand", "Yield"]]) == expected
    assert set(structures(SCREEN, roles={"Ligand SMILES": "ignored"}).values()) == {""}


def test_molecules_may_be_numbered_each_be_tried_once_or_have_no_name():
    smiles = ["CP(C)C", "CCP(CC)CC", "c1ccncc1", "CC#N", "CC(=O)O", "C1CCOC1"]
    table = pd.DataFrame({"Ligand": range(1, 7), "Ligand SMILES": smiles, "Yield": SCREEN["Yield"]})
    assert structures(table) == dict(zip("123456", smiles, strict=True))
    named = table.assign(Ligand=list("ABCDEF")).set_axis(["Name", "SMILES", "Yield"], axis=1)
    assert structures(named, "Name") == dict(zip("ABCDEF", smiles, strict=True))
    assert structures(table.assign(Ligand=smiles).drop(columns="Ligand SMILES")) == {one: one for one in smiles}


def test_formulas_are_not_taken_for_smiles():
    table = SCREEN.drop(columns="Ligand SMILES").assign(Ligand=["CO", "NO", "FCC"] * 2)
    assert set(structures(table).values()) == {""}


def test_a_bad_cell_is_told_and_the_campaign_starts_without_it():
    table = SCREEN.assign(**{"Ligand SMILES": ["C1CC", "CP(C)C", "", "", "CCP", ""]})
    assert structures(table) == {"PPh3": "", "L2": "CP(C)C", "none": ""}
    first, second = Campaign.suggest(table, accept=True).remarks[:2]
    assert "Cell B2" in first and "not complete" in first
    assert "Cell B6" in second and "another structure" in second
