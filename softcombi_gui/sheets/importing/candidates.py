"""Reading a list of recipes to choose from, such as a catalogue. Its columns are found as in any import."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd

from softcombi_gui.arrays import Ints, Recipes, Texts
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.entries import read_entries
from softcombi_gui.sheets.importing.fill_missing import complete_new
from softcombi_gui.sheets.importing.headers import match_columns
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.planning import Importer
from softcombi_gui.sheets.importing.rearranging import fill_down, gather_columns
from softcombi_gui.sheets.reading import read_sheet
from softcombi_gui.sheets.table import frame_table
from softcombi_gui.wording import listed


class ListedRecipes(NamedTuple):
    """The rows of a list that have a recipe."""

    recipes: Recipes
    rows: Ints  # as a spreadsheet numbers them
    samples: Texts  # the list's own names for them, or ""
    remarks: list[str]


def read_candidates(design: Design, source: Any, values: Mapping[str, Any]) -> ListedRecipes:
    """From a DataFrame or a sheet. `values` are for the factors that have no column. Other columns are not read."""
    history = History.of(design)
    options = ImportOptions(values=values)
    importer = Importer(history, options)
    if isinstance(source, pd.DataFrame):
        table = frame_table(source)
    elif isinstance(source, str | PathLike):
        table = importer.tables(read_sheet(source))[0]
    else:
        raise SoftCombiError(f"The candidates are a {type(source).__name__}.", "Give a DataFrame, or a sheet's path.")
    place = "The list" if isinstance(source, pd.DataFrame) else str(source)
    if table.overfull:
        cause = f"Row {table.overfull[0]} has more cells than the header."
        raise SoftCombiError(cause, f"Put quotation marks around a cell that holds '{table.separator}'.", place)
    vocabulary = importer.vocabulary()
    context = ImportContext(table, options, "", False)
    mapping = gather_columns(context, design, match_columns(context, vocabulary))
    matches = {match.name: match for match in mapping if match.name in design.columns or match.name == "sample"}
    if not matches.keys() & design.columns.keys():
        cause = f"No column holds a factor. Its headers are: {listed(list(filter(None, table.headers))) or 'none'}."
        raise SoftCombiError(cause, f"Head them as the design does: {listed(list(design.columns))}.", place)
    context.table = fill_down(context, design, matches)
    entries, is_recipe = complete_new(context, design, read_entries(context, history, vocabulary, matches), matches)
    for question in context.questions[:1]:
        lacks_column = question.key.startswith("value ")
        remedy = "Add that column, or hold the factor at one value." if lacks_column else "Correct the list."
        raise SoftCombiError(question.cause, remedy, ", ".join(filter(None, [place, question.place])))
    entries = entries.rows(is_recipe)
    return ListedRecipes(entries.recipes, context.table.rows[is_recipe], entries.samples, context.remarks)
