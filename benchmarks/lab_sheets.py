"""Load four laboratories' own spreadsheets, unedited, as earlier data, and compare with what pandas reads.

python -m benchmarks.lab_sheets FOLDER

The files are not part of this project. They come from these repositories on GitHub, under the MIT licence:
Modelling_Data_Phase_2.xlsx (ssuvarnamanu/active-learning-for-HAS), multitask_all_data.xlsx
(sustainable-processes/multitask), electrosynthesis_rounds_semicolon.csv (7NathaN/BO_electrosynthesis) and
Reactor1_xs_vs_TOF.xlsx (FAIRmat-NFDI/nomad-catalysis-plugin).
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign

read_excel = partial(pd.read_excel, engine="openpyxl")
DESIGNS = Path(__file__).parent / "sheet_designs"
# A file -> the options that it is loaded with, and its first response as pandas reads it.
SHEETS = {
    "Modelling_Data_Phase_2.xlsx": ({}, lambda path: read_excel(path, "Cycle 6")["STY"]),
    "multitask_all_data.xlsx": (
        {"worksheets": ["Case study 1"]},  # each worksheet is another reaction
        lambda path: read_excel(path, "Case study 1", header=1)["Yield /%"],
    ),
    "electrosynthesis_rounds_semicolon.csv": ({}, lambda path: pd.read_csv(path, sep=";").dropna(how="all")["Yield"]),
    "Reactor1_xs_vs_TOF.xlsx": ({}, lambda path: read_excel(path)["x_r CO (%)"]),
}


def main(folder: Path) -> None:
    for name, (options, read) in SHEETS.items():
        with tempfile.TemporaryDirectory() as scratch:
            campaign = Campaign.create(Path(scratch, "lab.softcombi"), (DESIGNS / name).with_suffix(".xml"))
            plan = campaign.preview(folder / name, **options)
            campaign.load(folder / name, **options)
            np.testing.assert_array_equal(np.sort(campaign.history().responses[:, 0]), np.sort(read(folder / name)))
            print(f"{name}: {plan.summary}. Again: {campaign.load(folder / name, **options)}.")
            for remark in plan.remarks:
                print(f"    {remark}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
