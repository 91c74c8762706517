"""The columns of a sheet from which a campaign is started, each with its role and what was found in it."""

from PySide6.QtCore import QAbstractItemModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from softcombi_gui.campaign.from_sheet import CampaignSuggestion
from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.suggesting.describing import column_text
from softcombi_gui.sheets.suggesting.suggestion import SuggestedColumn
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.tables import Index
from softcombi_gui.ui.kit.widgets import tooltip

ROLE = 1
FOUND = 2
ROLES = {  # what each is called, and what it means
    "factor": ("Factor", "You choose it, and proposals vary it."),
    "response": ("Response", "A measured result."),
    "covariate": ("Covariate", "Recorded but not chosen, such as a batch. Its effect is kept apart from the recipe's."),
    "note": ("Note", "Kept as text beside each experiment."),
    "ignored": ("Ignored", "Not read."),
    "time": ("Time of a curve", "Rows that differ only in this are one run, and its results are curves."),
    "margin": ("Error margin", "The ± of the response that it names, or of the one before it."),
    "smiles": ("SMILES", "The structures of the molecules that another column names."),
}
_OTHER_ROLES = {"state": "State", "excluded": "Excluded"}


class RoleTable(QTableWidget):
    """A row for each column of the sheet. A click on its role drops down the others, and a range can be typed over."""

    role_chosen = Signal(object, str)  # a SuggestedColumn, and a role
    range_typed = Signal(object, str)

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.columns: list[SuggestedColumn] = []
        self.setHorizontalHeaderLabels(["Column", "Role", "Found"])
        self.setAccessibleName("Columns")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setItemDelegateForColumn(ROLE, _RoleDelegate(self))
        letter = self.fontMetrics().horizontalAdvance("0")
        self.setColumnWidth(0, 19 * letter)
        self.setColumnWidth(ROLE, 17 * letter)
        self.horizontalHeader().setSectionResizeMode(FOUND, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.cellClicked.connect(self._open)
        self.cellActivated.connect(self._open)
        self.itemChanged.connect(lambda item: self.range_typed.emit(self.columns[item.row()], item.text()))

    def choose(self, row: int) -> None:
        """Drop down the roles of this row's column."""
        self._open(row, ROLE)

    def show_suggestion(self, found: CampaignSuggestion) -> None:
        self.columns = found.suggestion.columns
        design = found.design
        muted = QColor(theme.colours().muted)
        with QSignalBlocker(self):
            self.setRowCount(len(self.columns))
            self.setVerticalHeaderLabels([column_letters(one.column) for one in self.columns])
            for row, one in enumerate(self.columns):
                title, meaning = ROLES.get(one.role) or (_OTHER_ROLES[one.role], "")
                member = design.members.get(one.name) if design else None
                has_range = isinstance(member, Element) and not member.balance
                text = column_text(design, one)
                tips = (one.header, meaning, f"{text}\nClick to type another min, max and step." if has_range else text)
                for place, item in enumerate(map(QTableWidgetItem, (one.header, title, text))):
                    item.setToolTip(tooltip(tips[place]))
                    if place == ROLE:
                        item.setIcon(theme.icon("menu-down", "muted", 16))
                    elif not (place == FOUND and has_range):
                        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                    if one.role == "ignored":
                        item.setForeground(muted)
                    self.setItem(row, place, item)

    def _open(self, row: int, column: int) -> None:
        item = self.item(row, column)
        if item and item.flags() & Qt.ItemFlag.ItemIsEditable and self.state() != QTableWidget.State.EditingState:
            self.setCurrentCell(row, column)
            self.edit(self.currentIndex())
        if isinstance(editor := self.indexWidget(self.currentIndex()), QComboBox):
            editor.showPopup()


class _RoleDelegate(QStyledItemDelegate):
    def __init__(self, table: RoleTable) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QComboBox(parent)
        for at, (role, (title, meaning)) in enumerate(ROLES.items()):
            editor.addItem(title, role)
            editor.setItemData(at, tooltip(meaning), Qt.ItemDataRole.ToolTipRole)
        editor.activated.connect(self._commit)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        editor.setCurrentIndex(editor.findData(self._table.columns[index.row()].role))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        column = self._table.columns[index.row()]
        if editor.currentData() not in (None, column.role):
            self._table.role_chosen.emit(column, editor.currentData())

    def _commit(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
