"""Made-up results whose structure is known."""

from xml.sax.saxutils import quoteattr

import numpy as np

from softcombi_gui.design.files import parse_design
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.frames import frame_recipes, recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.search.moves import sample

METALS = ["La", "Ca", "Mn", "W", "Cu", "Zn", "Mg", "Sr", "Ba", "Zr"]
YIELD = '<response name="Yield" unit="%"/><objective goal="maximize" formula="Yield"/>'
MIXTURE = '<compound name="Oxide" unit="mol%" select-min="2" select="4">{}</compound>'.format(
    "".join(f'<element name="{name}" min="5" max="70" step="1"/>' for name in METALS)
)
REACTOR = """<condition name="Reactor">
  <element name="Temperature" min="400" max="600" step="10" unit="°C"/>
  <element name="Stirring" min="100" max="900" step="50" unit="rpm"/>
</condition>"""


def design_of(*parts):
    return parse_design(f"<design>{''.join(parts)}</design>")


OXIDES = design_of(MIXTURE, REACTOR, YIELD)


def truth(table):
    """La helps, Mn with W helps, the best temperature is 500 °C, and nothing else counts."""
    heat = ((table["Temperature"] - 500) / 100) ** 2
    return 20 + 6 * (table["La"] > 0) + 8 * ((table["Mn"] > 0) & (table["W"] > 0)) - 7 * heat


def history_of(design, answer, count, seed=0, noise=1.0):
    """Random legal recipes, measured by a function of their table."""
    rng = np.random.default_rng(seed)
    recipes = sample(compile_design(design), count, rng)
    values = np.reshape(np.asarray(answer(recipe_frame(design, recipes)), float), (count, len(design.responses)))
    return History.of(design, recipes, values + noise * rng.standard_normal(values.shape))


def sloping(design):
    """An answer for any design: each response rises with a few factors."""

    def answer(table):
        values = np.nan_to_num(frame_recipes(design, table))
        values /= np.maximum(np.abs(values).max(axis=0), 1e-9)
        return 10 * np.roll(values, 1, axis=1)[:, : len(design.responses)] + 5 * values[:, :1]

    return answer


def choice(name, *options, optional="false"):
    inside = "".join(f"<option name={quoteattr(option)}/>" for option in options)
    return f'<choice name="{name}" optional="{optional}">{inside}</choice>'


KINDS = {
    "one condition": design_of('<condition name="Oven"><element name="T" min="0" max="100"/></condition>', YIELD),
    "only choices, to minimise": design_of(
        f'<condition name="C">{choice("Base", *"ABCDE")}{choice("Acid", "yes", "no")}',
        f"{choice('Solvent', 'Water', 'Ethanol', 'DMF', optional='true')}</condition>",
        YIELD.replace("maximize", "minimize"),
    ),
    "no compound, with a target": design_of(
        """<condition name="Feed">
          <element name="Flow" min="0.1" max="100" scale="log"/>
          <element name="Fixed" levels="3"/>
          <element name="Quench" min="-20" max="20" step="10" optional="true"/>
        </condition><response name="Size"/><objective goal="target" value="6" formula="Size"/>"""
    ),
    "nested, with a front and a limit": design_of(
        """<compound name="Catalyst">
          <section name="Metals" select="2" select-min="1">
            <subsection name="Noble" select="1">
              <element name="Pt" min="0.1" max="1" step="0.1"/><element name="Pd" levels="0.5 1 2"/>
            </subsection>
            <element name="Co" min="1" max="15" step="0.5"/>
          </section>
          <element name="CeO2" min="80" max="100" balance="true"/>
        </compound>""",
        f'<condition name="Reactor" stage="test">{choice("Gas", "Air", "Oxygen")}</condition>',
        """<response name="X"/><response name="S"/><limit response="S" min="2"/>
        <objective goal="maximize" formula="X"/><objective name="Cost" goal="minimize" formula="50 * Pt + Co"/>""",
    ),
}
MARKUP = design_of(
    '<compound name="Mix" unit="&lt;b&gt;">',
    *(f'<element name={quoteattr(name)} min="0" max="100" step="5"/>' for name in ("<b>", "γ-Al2O3", "<script>&amp;")),
    f'</compound><condition name="C">{choice("Gas", "<img src=x>", "A & B")}</condition>',
    '<response name="&lt;i&gt;Yield"/><objective goal="maximize" formula="[&lt;i&gt;Yield]"/>',
)
