"""Which table of a file a new campaign is made from."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.numerals import parse_text
from softcombi_gui.sheets.formats.worksheet import Sheet
from softcombi_gui.sheets.importing.questions import ALL, Question, worksheet_question
from softcombi_gui.sheets.reading import worksheet_named
from softcombi_gui.sheets.suggesting.options import SheetOptions
from softcombi_gui.sheets.table import SheetTable, find_header, table_under

# Worksheets with such names continue each other. With others, each is more likely another reaction.
_SEQUENCE = re.compile(
    r"round|cycle|batch|gen|iter|week|day|month|plate|run|seed|init|\d{2}[-./]\d{2}|20\d\d"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
    re.IGNORECASE,
)


def choose_tables(sheet: Sheet, options: SheetOptions) -> tuple[list[SheetTable], Question | None]:
    """The largest table and perhaps others with its headers, and the question if it is open which are wanted."""
    named = [worksheet_named(sheet, name) for name in options.worksheets]
    shown = named or [one for one in sheet.worksheets if one.rows and not one.hidden] or sheet.worksheets
    by_headers = defaultdict(list)
    for worksheet in shown:
        table = table_under(worksheet, options.header_row or find_header(worksheet))
        by_headers[tuple(table.headers)].append(table)
    if named and len(by_headers) > 1:
        raise SoftCombiError("Those worksheets have different headers.", "Start from one, and load the others later.")
    tables = max(by_headers.values(), key=lambda alike: sum(map(_number_cells, alike)))
    _check(tables)
    largest = max(tables, key=len)
    if named or len(tables) == 1:
        return tables, None
    held = set(_rows(largest))
    if all(held.issuperset(_rows(table)) for table in tables):
        return [largest], None
    names = [table.name for table in tables]
    is_sequence = 2 * sum(bool(_SEQUENCE.search(name)) for name in names) > len(names)
    question = worksheet_question(names, ALL if is_sequence else largest.name)
    answer = options.answers.get(question.key)
    chosen = answer if answer in question.choices else question.suggested
    return [table for table in tables if chosen in (ALL, table.name)], None if chosen == answer else question


def _number_cells(table: SheetTable) -> int:
    """An estimate from the first rows, by which a table of results is told from a page of explanations."""
    top = table.only(slice(5))
    numbers = sum(
        not np.isnan(parse_text(text).value) for column in range(len(top.columns)) for text in top.texts(column)
    )
    return (numbers + 1) * len(table) // max(1, len(top))


def _rows(table: SheetTable) -> list[tuple[object, ...]]:
    return list(zip(*(cells.tolist() for cells in table.columns), strict=True))


def _check(tables: list[SheetTable]) -> None:
    headers = [header for header in tables[0].headers if header]
    row = tables[0].header_row
    if not any(map(len, tables)):
        raise SoftCombiError(f"There are no rows under the header in row {row}.", "Say which row is the header.")
    if 2 * sum(parse_text(header).is_plain for header in headers) > len(headers):
        remedy = "Add a row that names the columns, or say which row does."
        raise SoftCombiError(f"Row {row} holds numbers, where the names of the columns should be.", remedy)


def joined(tables: list[SheetTable]) -> SheetTable:
    """The rows of tables with the same headers, one under the other."""
    if len(tables) == 1:
        return tables[0]
    columns = [np.concatenate(parts) for parts in zip(*(table.columns for table in tables), strict=True)]
    return replace(tables[0], columns=columns, rows=np.concatenate([table.rows for table in tables]))
