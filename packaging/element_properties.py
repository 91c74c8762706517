"""Writes resources/element_properties.csv. It needs `pip install mendeleev chemicals`, both under the MIT licence.

Radii (Pyykkö's covalent ones), Pauling electronegativities and Pettifor numbers are mendeleev's. An oxide's stability
is its standard enthalpy of formation for each oxygen atom, from the CRC Handbook's table in chemicals; of several, the
most stable solid is taken.
"""

import re
from pathlib import Path

import pandas as pd
from chemicals import heat_capacity
from mendeleev.fetch import fetch_table

OXIDE = re.compile(r"(\w+)(?:\(([IV]+)\))? (di|tri)?oxide(?: \(.*\))?")
STATES = {"di": 4, "tri": 6} | {name: n for n, name in enumerate(["I", "II", "III", "IV", "V", "VI", "VII", "VIII"], 1)}


def oxide_enthalpies(elements):
    """The table gives names and no formulas, so the formula follows from the oxidation state."""
    symbols = dict(zip(elements["name"], elements.index, strict=True))
    found = {}
    for name, enthalpy in heat_capacity.CRC_standard_data[["Chemical", "Hfs"]].dropna().to_numpy():
        if (match := OXIDE.fullmatch(name)) and (symbol := symbols.get(match[1])):
            # Where the name gives none, it is that of the s block's group, 2 for zinc's group, and otherwise 3.
            state = STATES.get(match[2] or match[3]) or {1: 1, 2: 2, 12: 2}.get(elements["group_id"][symbol], 3)
            oxygens = state if state % 2 else state / 2
            found[symbol] = min(found.get(symbol, 1e9), round(enthalpy / 1000 / oxygens))
    return found


def main():
    elements = fetch_table("elements").set_index("symbol")[:92]
    table = pd.DataFrame(
        {
            "covalent radius (pm)": elements["covalent_radius_pyykko"],
            "electronegativity": elements["en_pauling"],
            "Pettifor number": elements["pettifor_number"],
            "oxide enthalpy (kJ/mol O)": elements.index.map(oxide_enthalpies(elements)),
        }
    )
    table.to_csv(Path(__file__).parents[1] / "resources/element_properties.csv", float_format="%g", lineterminator="\n")


if __name__ == "__main__":
    main()
