"""The table of oxidative methane coupling by Nguyen, Taniike and co-workers (2020), as a design with results."""

from xml.sax.saxutils import quoteattr

import pandas as pd

from softcombi_gui.design.files import parse_design
from softcombi_gui.experiments.frames import frame_recipes
from softcombi_gui.experiments.history import History

SETTINGS = ["Temperature", "Flow", "CH4/O2", "Ar fraction"]


def methane_history(path, responses):
    """Every row of the file, with each of `responses` to be maximised."""
    table = pd.read_csv(path)
    options = "".join(f"<option name={quoteattr(name)}/>" for name in table["Catalyst"].unique())
    levels = "".join(
        f'<element name="{name}" levels="{" ".join(map(str, table[name].unique()))}"/>' for name in SETTINGS
    )
    aims = "".join(f'<response name="{name}"/><objective goal="maximize" formula="[{name}]"/>' for name in responses)
    design = parse_design(
        f'<design><condition name="Run"><choice name="Catalyst">{options}</choice>{levels}</condition>{aims}</design>'
    )
    return History.of(design, frame_recipes(design, table), table[responses].to_numpy(), generation=0)
