import inspect

import numpy as np
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui import build as b
from softcombi_gui.design.files import parse_design

AIMS = [b.response("Yield", min=0), b.objective(goal="maximize", formula="Yield")]
XML = """<design name="A &amp; B"><compound name="Catalyst" select="2" select-min="2">
<element name="Ni" min="0.00001" max="90"/><element name="Co"/><element name="Fe"/></compound>
<condition name="Test"><element name="T" levels="300 350.5" optional="true"/>
<choice name="Gas"><option name="H2"/><option name="&lt;air&gt;"/></choice></condition>
<forbid><present name="Fe"/><present name="Gas" option="H2"/></forbid>
<response name="Yield" min="0"/><objective goal="maximize" formula="Yield"/></design>"""


def test_a_built_design_equals_its_file_and_starts_a_campaign(tmp_path):
    metals = [b.element("Ni", min=1e-5, max=90), (b.element(name) for name in ("Co", "Fe"))]
    design = b.design(
        b.compound("Catalyst", metals, select=2, select_min=np.int64(2)),
        b.condition(
            "Test",
            b.element("T", levels=np.array([300, 350.5]), optional=True),
            b.choice("Gas", map(b.option, ["H2", "<air>"])),
        ),
        b.forbid(b.present("Fe"), b.present("Gas", option="H2")),
        AIMS,
        name="A & B",
    )
    assert design == parse_design(XML)
    assert len(Campaign.create(tmp_path / "c.softcombi", design).propose(3)) == 3


@pytest.mark.parametrize(
    ("member", "words"),
    [
        (lambda: b.element("T", mni=3), "element 'T'.*no attribute 'mni'.*min"),
        (lambda: b.element("T", min=5, max=1), "element 'T'"),
        (lambda: b.element("T", min="low", max=1), "not a number"),
        (lambda: b.element("T", 5, 10), "by keyword"),
        (lambda: b.element("T\0", min=0, max=1), "printable"),
        (lambda: b.choice("Gas", "H2", "air"), "option"),
        (lambda: b.option("H2"), "cannot hold <option>"),
    ],
)
def test_a_mistake_is_told_with_no_line_number(member, words):
    with pytest.raises(SoftCombiError, match=words) as caught:
        b.design(b.condition("Test", member()), AIMS)
    assert "line" not in str(caught.value)


def test_help_shows_the_attributes():
    assert {"min", "max", "shared_by"} <= set(inspect.signature(b.element).parameters)
