"""Asking for a file or a decision. Call these as `dialogs.NAME(…)`, so that a test can answer for the user."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from softcombi_gui.file_names import portable_name

CAMPAIGNS = "SoftCombi campaigns (*.softcombi)"
DESIGNS = "Design files (*.xml)"
SHEETS = "Spreadsheets (*.xlsx *.xls *.ods *.csv *.tsv *.txt)"
WRITTEN_SHEETS = "Excel workbook (*.xlsx);;CSV UTF-8 (*.csv)"


def open_path(parent: QWidget, title: str, filters: str) -> Path | None:
    """Ask for an existing file; None if cancelled. `filters` is a Qt name filter, such as `SHEETS`."""
    return _remember_folder(QFileDialog.getOpenFileName(parent, title, str(last_folder()), filters)[0])


def save_path(parent: QWidget, title: str, name: str, filters: str, replace: bool = True) -> Path | None:
    """Ask for a file to write; None if cancelled.

    `name` is a suggestion, and a name typed with no suffix gets that of the chosen filter. Where a file will never be
    overwritten, `replace` is false, and the dialog does not offer to.
    """
    name = portable_name(name)
    dialog = QFileDialog(parent, title, str(last_folder()), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replace)
    dialog.setDefaultSuffix(_suffix(filters))
    dialog.filterSelected.connect(lambda name_filter: dialog.setDefaultSuffix(_suffix(name_filter)))
    if (suffix := Path(name).suffix) and f"*{suffix}" not in filters:
        name += f".{_suffix(filters)}"  # Qt would take the end of "Pt 0.5 report" for a suffix, and add none
    dialog.selectFile(name)
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _remember_folder(chosen)


def confirm(parent: QWidget, question: str, detail: str, verb: str) -> bool:
    """Ask before something is lost. `verb` is what the button says."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "SoftCombi", f"{question}\n\n{detail}".strip(), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    accept_button = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is accept_button


def last_folder() -> Path:
    """The folder of the last file that the user chose, or else their documents."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (Path(str(QSettings().value("folder", documents))), Path(documents))
    return next((folder for folder in folders if folder.is_dir()), Path.home())


def _suffix(filters: str) -> str:
    """The first suffix in a name filter: "xlsx" from "Excel workbook (*.xlsx)"."""
    return filters.partition("*.")[2].partition(")")[0].partition(" ")[0]


def _remember_folder(chosen: str) -> Path | None:
    if not chosen:
        return None
    QSettings().setValue("folder", str(Path(chosen).parent))
    return Path(chosen)
