import pickle

import pytest
from hypothesis import given, settings

from softcombi_gui.design.files import parse_design, read_design
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.xml import from_xml, to_xml
from tests.design.designs import YIELD, choice, design_of, elements, mixture, nested_designs

MIX = mixture("AB")


def condition(body):
    return f'<condition name="Process">{body}</condition>'


@settings(max_examples=60)
@given(nested_designs())
def test_a_design_survives_writing_and_reading(xml):
    design = from_xml(xml)
    assert from_xml(to_xml(design)) == design


def test_every_attribute_is_written_back():
    xml = """<design name="All &amp; more">
      <compound name="Mix" total="1" unit="wt%" select="3" select-min="1">
        <section name="S" min="0.1" max="0.5" optional="true">
          <element name="Ce dopant" symbol="Ce" levels="0.1 0.2"/></section>
        <element name="γ-Al2O3" balance="true"/></compound>
      <condition name="Run" stage="test"><element name="p" min="0.1" max="10" scale="log" unit="bar" shared-by="4"/>
        <choice name="Gas"><option name="He"><descriptor name="mass" value="4.0"/></option></choice></condition>
      <covariate name="Channel"/><response name="Yield" unit="%" min="0" max="100"/>
      <objective name="Aim" goal="target" value="50" weight="2" formula="Yield"/><limit response="Yield" min="5"/>
    </design>"""
    written = to_xml(parse_design(xml))
    for attribute in [word for word in xml.replace("/>", " ").replace(">", " ").split() if "=" in word]:
        assert attribute in written


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (mixture("AB", more='selct="1"'), ["compound 'Mix'", "no attribute 'selct'", "Did you mean 'select'?"]),
        (MIX + '<elemnt name="C"/>', ["cannot hold <elemnt>"]),
        (MIX + '<element name="C"/>', ["Move it into <compound>"]),
        (mixture("AA"), ["'A' is used twice"]),
        (mixture(["A", "id"]), ["column 'id'"]),
        (mixture(["A", "predicted Yield"]), ["column 'predicted Yield'"]),
        (mixture("AB", step="0,5"), ["step is '0,5'", "decimal point"]),
        (mixture("AB", step="0"), ["greater than 0"]),
        (mixture("AB", step="1e-400"), ["step is '1e-400'"]),
        (condition(elements("T", 9, 1)), ["min, 9, is above its max, 1"]),
        (condition('<element name="T" min="1"/>'), ["needs a range"]),
        (condition(elements("T", more='scale="log"')), ["cannot reach 0"]),
        (condition(choice("Gas", [])), ["no options"]),
        (MIX + '<forbid><present name="a"/></forbid>', ["no member 'a'", "Did you mean 'A'?"]),
        (MIX + '<linear><term name="A"/></linear>', ["neither min nor max"]),
        (f'<compound name="Mix">{elements("A", 60, 90)}{elements("B", 50, 90)}</compound>', ["Mix", "add up to 110"]),
        (f'<compound name="Mix" select="2">{elements("ABCD", 0, 40)}</compound>', ["select allows", "at most 80"]),
        (mixture("ABC", step=3), ["exactly 100"]),
        (
            MIX + '<linear min="60"><term name="A"/></linear>\n<linear min="60"><term name="B"/></linear>',
            ["line 2", "on B"],
        ),
        (mixture([f"E{n}" for n in range(1001)]), ["1,001 factors"]),
        ("<compound>" * 5000, ["not well-formed"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_mistake_is_refused_with_its_cause(body, said):
    with pytest.raises(DesignError) as refusal:
        design_of(body)
    assert all(words in str(refusal.value) for words in said), str(refusal.value)


def test_an_error_names_the_file_and_every_line(tmp_path):
    path = tmp_path / "two.xml"
    path.write_text(
        f'<design>\n<compound name="Mix">\n<element name="A" mim="1"/>\n<element/>\n</compound>{YIELD}</design>',
        encoding="utf-8",
    )
    with pytest.raises(DesignError, match=r"two\.xml, line 3, element 'A'") as refusal:
        read_design(path)
    assert [problem.line for problem in refusal.value.problems] == [3, 4]
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)  # as it comes back from a worker


def test_entities_are_refused():
    with pytest.raises(DesignError, match="DOCTYPE"):
        parse_design(f'<!DOCTYPE design [<!ENTITY a "aaaa">]><design name="&a;">{MIX}{YIELD}</design>')


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_file_is_read_in_the_encoding_it_declares(tmp_path, encoding):
    declared = encoding.removesuffix("-sig")
    text = f'<?xml version="1.0" encoding="{declared}"?>\r\n<design name="400 °C">{MIX}{YIELD}</design>'
    (tmp_path / "d.xml").write_bytes(text.encode(encoding))
    assert read_design(tmp_path / "d.xml").name == "400 °C"
