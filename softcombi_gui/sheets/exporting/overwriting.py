"""Whether a sheet may be replaced."""

from pathlib import Path

import numpy as np

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.regional import punctuation
from softcombi_gui.sheets.exporting.seal import is_sealed
from softcombi_gui.sheets.formats.files import ELSEWHERE
from softcombi_gui.sheets.formats.worksheet import (
    DISPENSING_WORKSHEET,
    GUIDE_WORKSHEET,
    PREPARATION_WORKSHEET,
    Sheet,
    Worksheet,
)
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.planning import Importer
from softcombi_gui.sheets.importing.table_steps import map_table
from softcombi_gui.sheets.reading import is_open_elsewhere, read_sheet


def check_replaceable(path: Path, history: History) -> None:
    """A file is replaced only if it is a sheet of ours, and all that was entered there is in `history` too."""
    if is_open_elsewhere(path):
        raise SoftCombiError(
            "It is open in Excel or LibreOffice.", "Close it there, or choose another name.", str(path)
        )
    if path.is_file() and not path.stat().st_size:
        return
    try:
        cause = _loss(read_sheet(path), history)
    except SoftCombiError as error:
        cause = f"It exists, and what it holds could not be checked. {error.cause}"
    if cause:
        raise SoftCombiError(cause, ELSEWHERE, str(path))


def _is_as_written(worksheet: Worksheet) -> bool:
    """Whether it is one of ours, with nothing noted on it, such as the masses as weighed."""
    if worksheet.name == PREPARATION_WORKSHEET:
        return is_sealed(worksheet.rows)
    return worksheet.name in (GUIDE_WORKSHEET, DISPENSING_WORKSHEET)


def _loss(sheet: Sheet, history: History) -> str:
    importer = Importer(history)
    table = importer.tables(sheet)[0]
    vocabulary = importer.vocabulary()
    context = ImportContext(table, importer.options)
    columns = {match.name: match.column for match in map_table(context, vocabulary)[1]}
    others = [one for one in sheet.worksheets if one.rows and one.name != table.name and not _is_as_written(one)]
    if (
        "id" not in columns
        or others
        or context.unread
        or context.questions
        or table.passed_over
        or table.header_row > 1
    ):
        return "It exists, and holds something other than this campaign's experiments."
    entered = np.array([not text for text in table.texts(columns["id"])], bool)
    for name, column in columns.items():
        if vocabulary.roles.get(name) in ("response", "covariate", "state", "note"):
            entered |= np.array([text not in ("", "pending") for text in table.texts(column)], bool)
    entered |= np.isin(table.texts(columns["id"]), history.ids.tolist())
    tables = [table.only(entered)]
    plan = importer.plan_tables(tables)
    if any(question.key == "decimal" for question in plan.questions):  # we wrote 1,234 with the system's mark
        plan = Importer(history, ImportOptions(decimal=punctuation().decimal_mark)).plan_tables(tables)
    return (
        "It holds results or other entries that the new sheet would not have." if plan.questions or plan.changes else ""
    )
