"""The columns of a sheet, each with what it is read as."""

from PySide6.QtCore import QAbstractItemModel, Qt, Signal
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

from softcombi_gui.sheets.importing.plan import ImportPlan
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.tables import Index
from softcombi_gui.ui.kit.widgets import tooltip

NOT_READ = "not read"
ADD_AS = {f"Add to the design as a {role}": role for role in ("factor", "response", "covariate")}
READ_AS = 2
NAME = Qt.ItemDataRole.UserRole


class MappingTable(QTableWidget):
    """A row for each column of the sheet: its header, an example, and a drop-down of what it is read as."""

    chosen = Signal(int, str)  # a column of the sheet, and a name or ""
    added = Signal(int, str)  # a column of the sheet, and the role in which the design is to get it

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.targets: list[str] = []
        self.places: list[int] = []  # the sheet's column for each row
        self.setHorizontalHeaderLabels(["In the sheet", "For example", "Read as"])
        self.setAccessibleName("Columns")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setItemDelegateForColumn(READ_AS, _TargetDelegate(self))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.cellClicked.connect(lambda row, _: self.choose(row))
        self.cellActivated.connect(lambda row, _: self.choose(row))

    def choose(self, row: int) -> None:
        """Drop down the list of what this row's column can be read as."""
        if self.state() != QTableWidget.State.EditingState:
            self.setCurrentCell(row, READ_AS)
            self.edit(self.currentIndex())
        if isinstance(editor := self.indexWidget(self.currentIndex()), QComboBox):
            editor.showPopup()

    def show_plan(self, plan: ImportPlan) -> None:
        """List the columns of the plan's first worksheet, which stands for all."""
        table = plan.mapped[0].table.only(slice(50))
        muted = QColor(theme.colours().muted)
        examples = [next(filter(None, table.texts(place)), "") for place in range(len(table.headers))]
        matches = [match for match in plan.mapped[0].matches if match.header or examples[match.column]]
        self.targets = plan.targets
        self.places = [match.column for match in matches]
        self.setRowCount(len(matches))
        self.setVerticalHeaderLabels([match.letter for match in matches])
        arrow = theme.icon("menu-down", "muted", 16)
        for row, match in enumerate(matches):
            name = match.name if match.name in plan.targets else ""
            for place, text in enumerate(
                (match.header, examples[match.column][:200], name or match.part_of or NOT_READ)
            ):
                item = QTableWidgetItem(text)
                item.setToolTip(tooltip(text))
                if place == READ_AS:
                    item.setData(NAME, name)
                    item.setIcon(arrow)
                else:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                if not (name or match.part_of):
                    item.setForeground(muted)
                self.setItem(row, place, item)


class _TargetDelegate(QStyledItemDelegate):
    def __init__(self, table: MappingTable) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QComboBox(parent, maxVisibleItems=20)
        editor.addItems([NOT_READ, *self._table.targets])
        if index.data() == NOT_READ:
            editor.addItems(list(ADD_AS))
        editor.view().setMinimumWidth(min(400, editor.view().sizeHintForColumn(0) + 30))
        editor.activated.connect(self._commit)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        editor.setCurrentIndex(["", *self._table.targets].index(index.data(NAME)))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        if editor.currentIndex() > len(self._table.targets):
            self._table.added.emit(self._table.places[index.row()], ADD_AS[editor.currentText()])
        elif (name := ["", *self._table.targets][editor.currentIndex()]) != index.data(NAME):
            self._table.chosen.emit(self._table.places[index.row()], name)

    def _commit(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
