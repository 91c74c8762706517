"""Design files and spreadsheet rows, in and out."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from softcombi_gui.design.files import parse_design, read_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.ui.editor.file_import import read_items
from softcombi_gui.ui.editor.items import serialise
from softcombi_gui.ui.editor.pasting import as_rows, elements_in, options_in
from tests.ui.editor.driving import LEFT, MAX, REACH

NICKEL = {"name": "Ni", "min": "0.5", "max": "40", "step": "0.5", "unit": "wt%"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_design_comes_out_as_it_went_in(name):
    path = EXAMPLES[name].design_path
    assert parse_design(serialise(read_items(path))[0]) == read_design(path)


def test_export_and_import_by_the_buttons(gold, answers, settle, tmp_path):
    gold.set("Fe", MAX, "35")
    design = gold.checked()
    answers += [tmp_path / "or é.xml", tmp_path / "or é.xml", tmp_path / "missing" / "a.xml"]
    QTest.mouseClick(gold.panel.export_button, LEFT)
    settle()
    assert read_design(tmp_path / "or é.xml") == design
    gold.set("Fe", MAX, "20")
    QTest.mouseClick(gold.panel.import_button, LEFT)
    settle()
    assert gold.text("Fe", MAX) == "35"
    assert "replaced" in gold.panel.notices
    gold.panel.document.undo()
    assert gold.text("Fe", MAX) == "20"
    QTest.mouseClick(gold.panel.export_button, LEFT)
    settle()
    assert "cannot be written" in gold.panel.notices["failure"]


def test_a_faulty_file_is_opened_to_be_mended(user, settle, tmp_path):
    path = tmp_path / "faulty.xml"
    path.write_text('<design><compound name="A"><element name="Ni" max="ten"/></compound></design>', encoding="utf-8")
    user.panel.import_file(path)
    settle()
    user.checked()
    assert user.text("Ni", REACH) == "max is 'ten', which is not a number."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<design><compound name="A" totl="1"/></design>', "no attribute 'totl'"),
        ("<design><mixture/></design>", "cannot hold"),
        ('<!DOCTYPE design [<!ENTITY a "b">]><design name="&a;"/>', "DOCTYPE"),
        ("<html/>", "not a design file"),
        ("Ni,Fe", "not well-formed"),
    ],
)
def test_a_file_that_the_editor_could_not_show_whole_is_refused(tmp_path, text, cause):
    (tmp_path / "bad.xml").write_text(text, encoding="utf-8")
    with pytest.raises(SoftCombiError, match=cause):
        read_items(tmp_path / "bad.xml")


@pytest.mark.parametrize(
    "text",
    [
        "Ni\t0.5\t40\t0.5\twt%",
        "\r\n\tNi\t0,5\t40\t0,5\twt%\t\r\n\t\t\r\n",
        "Ni;0,5;40;0,5;wt%",
        "Ni,0.5,40,0.5,wt%",
        '"Ni"\t 0.5 \t40\t0.5\twt%',
        "My metals\n\nElement\tMAX\tMin.\tUnit\tStep\nNi\t40\t0.5\twt%\t0.5",
        "Metal\tMin (wt%)\tMax (wt%)\tStep\nNi\t0.5\t40\t0.5",
        "\tMin (wt%)\tMax\tStep\nNi\t0.5\t40\t0.5",
    ],
)
def test_rows_are_read_as_people_copy_them(text):
    assert [item.texts for item in elements_in(text)] == [NICKEL]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name\tMin\tShelf\nNi\t0\t5", "'Shelf' is not known"),
        ("Name\tMin\tLow\nNi\t0\t5", "Two pasted columns"),
        ("Ni\t1\t2\t3\t%\t6", "no header"),
        ("Name\tMin\nNi\t1\t2", "has no title"),
        ("Name\tMin (K)\tMax (°C)\nT\t300\t500", "different units"),
        ("Ni\n" * 5000, "more than"),
    ],
    ids=range(6),
)
def test_rows_that_could_be_misread_are_refused(text, cause):
    with pytest.raises(SoftCombiError, match=cause):
        elements_in(text)


def test_options_are_pasted_with_their_descriptors(gold):
    gold.add("choice", "Solvent", near="Preparation")
    gold.paste("Solvent\tPolarity\tBoiling point\nWater\t1\t100\nEthanol\t0,65\t78\n")
    ethanol = gold.checked().members["Solvent"].options[1]
    assert {each.name: each.value for each in ethanol.descriptors} == {"Polarity": 0.65, "Boiling point": 78}
    with pytest.raises(SoftCombiError, match="no names"):
        options_in("Water\t1\nEthanol\t0.65")


def test_copied_rows_go_to_a_spreadsheet_and_back(gold):
    gold.click("Base metal")
    gold.press(gold.tree.copy_action)
    rows = elements_in(QApplication.clipboard().text())
    assert [row.texts for row in rows] == [item.texts for item in gold.item("Base metal").children]
    QApplication.clipboard().clear()


def test_rows_go_to_a_german_spreadsheet_and_back(system):
    system("German")
    [element] = elements_in("v1.2\t1,125\t2,5\t0,125\twt%")
    assert element.texts == {"name": "v1.2", "min": "1.125", "max": "2.5", "step": "0.125", "unit": "wt%"}
    assert as_rows([element]).splitlines()[1] == "v1.2\t1,125\t2,5\t0,125\twt%"
    with pytest.raises(SoftCombiError, match="or 1200"):
        elements_in("T\t800\t1.200\t50")


def test_thousands_in_an_english_table_are_no_decimals_on_a_german_system(system):
    system("German")
    with pytest.raises(SoftCombiError, match="or 1050"):
        options_in("Support\tArea\tPore volume\nMCM-41\t1,050\t0.95")
