"""Have LibreOffice open exported sheets, type results into them and save them in each format, in two locales.

python -m benchmarks.libreoffice_round_trip

Every saved file must load to the same campaign. It needs `soffice` on the PATH.
"""

import os
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch
from xml.sax.saxutils import escape

import pandas as pd

from softcombi_gui import Campaign, regional
from softcombi_gui.sheets.reading import read_sheet

DESIGN = Path(__file__).parent / "sheet_designs" / "round_trip.xml"
FEEDS = ["=CH2 feed", "None", "NA", "1,4-Dioxane", "007", "Öl"]
TEXT = "Text - txt - csv (StarCalc)"
LOCALES = {"en-US": (".", 44), "de-DE": (",", 59)}  # the decimal mark, and the code of the separator
# A file's ending -> its filter, and that filter's options: separator, quotation mark and character set.
FORMATS = {
    "xlsx": ("Calc MS Excel 2007 XML", ""),
    "xls": ("MS Excel 97", ""),
    "ods": ("calc8", ""),
    "csv": (TEXT, "{separator},34,76"),
    "windows.csv": (TEXT, "{separator},34,1"),
    "tsv": (TEXT, "9,34,76"),
    "txt": (TEXT, "9,34,65535"),
}
# A cell -> what is typed there. Row 8 is a replicate of row 2.
TYPED = {"B2": "2.03", "G2": "12.5", "H2": "1234.5", "I2": "3", "K2": "grün; wet, too", "G3": "85%", "H3": "1.234"}
TYPED |= {"G4": "failed", "G5": "<0.1", "H5": "=1.5*2", "G6": "0", "A8": "G1-01", "G8": "13.25"}
EXPECTED = {
    "Co": [2.03, 2, 2, 2, 2, 2, 2.03],
    "Feed": [*FEEDS, FEEDS[0]],
    "Yield": [12.5, 85, None, 0.1, 0, None, 13.25],
    "Rate": [1234.5, 1.234, None, 3, None, None, None],
    "Channel": [3, *[None] * 6],
    "state": ["measured", "measured", "failed", "measured", "measured", "pending", "measured"],
    "note": ["grün; wet, too", *[""] * 6],
    "Yield below detection": [False, False, False, True, False, False, False],
}
SETTING = """<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{}</value></prop></item>"""
MODULE = """<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
script:language="StarBasic">{}</script:module>"""
HELPER = """Function Arguments(title, options)
Dim given(2) As New com.sun.star.beans.PropertyValue
given(0).Name = "FilterName" : given(0).Value = title
given(1).Name = "FilterOptions" : given(1).Value = options
given(2).Name = "Hidden" : given(2).Value = True
Arguments = given()
End Function
"""


def macro(folder: Path, locale: str) -> str:
    mark, separator = LOCALES[locale]
    lines = []
    for exported in ("xlsx", "csv"):
        url, (name, options) = (folder / f"{locale} plan.{exported}").as_uri(), FORMATS[exported]
        opening = f'Arguments("{name}", "{options.format(separator=separator)}")'
        lines.append(f'book = StarDesktop.loadComponentFromURL("{url}", "_blank", 0, {opening})')
        for cell, text in TYPED.items():
            lines.append(f'book.Sheets(0).getCellRangeByName("{cell}").FormulaLocal = "{text.replace(".", mark)}"')
        for ending, (name, options) in FORMATS.items():
            url = (folder / f"{locale} from {exported}.{ending}").as_uri()
            lines.append(f'book.storeToURL("{url}", Arguments("{name}", "{options.format(separator=separator)}"))')
        lines.append("book.close(True)")
    return "\n".join([HELPER, "Sub Main", *lines, "End Sub"])


def fill_in(folder: Path, locale: str) -> None:
    profile = folder / locale
    office = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, timeout=300)
    settings = profile / "user/registrymodifications.xcu"
    text = settings.read_text(encoding="utf-8")
    settings.write_text(text.replace("</oor:items>", SETTING.format(locale) + "</oor:items>"), encoding="utf-8")
    module = MODULE.format(escape(macro(folder, locale)))
    (profile / "user/basic/Standard/Module1.xba").write_text(module, encoding="utf-8")
    subprocess.run([*office, "macro:///Standard.Module1.Main"], check=True, timeout=300)


def main(folder: Path) -> None:
    campaign = Campaign.create(folder / "lab.softcombi", DESIGN)
    for feed in FEEDS:
        campaign.add({"Co": 2, "Pt": 0.125, "Al2O3": 97.875, "Temperature": 250, "Feed": feed})
    os.environ.pop("SOFTCOMBI_CSV", None)
    for locale, (mark, separator) in LOCALES.items():
        with patch.object(regional, "_system_punctuation", return_value=regional.Punctuation(chr(separator), mark)):
            for exported in ("xlsx", "csv"):
                campaign.export(folder / f"{locale} plan.{exported}", batch_mass=2)
        fill_in(folder, locale)
    saved = sorted(folder.glob("* from *"))
    assert len(saved) == 2 * len(LOCALES) * len(FORMATS)
    assert "12,5" in (folder / "de-DE from xlsx.csv").read_text(encoding="utf-8")
    for path in saved:
        summary = campaign.load(path)
        table = campaign.experiments()
        pd.testing.assert_frame_equal(table[list(EXPECTED)], pd.DataFrame(EXPECTED), check_dtype=False)
        assert (set(table["Pt"]), set(table["Al2O3"])) == ({0.125}, {97.875})
        assert not campaign.preview(path).settled()
        print(f"{summary}{', which names its campaign' * (read_sheet(path).campaign_id == campaign.id)}")
        campaign.undo()
    print(f"All {len(saved)} files load alike.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
