"""The page of what varies: the tree, the commands that build it, and the details of the selected row."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QStackedWidget, QToolButton, QWidget

from softcombi_gui.ui.editor import arranging
from softcombi_gui.ui.editor.details import DetailsPane
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.help_text import LEVEL_TITLES, TAG_HELP
from softcombi_gui.ui.editor.items import COLUMN_TAGS
from softcombi_gui.ui.editor.model import ICONS
from softcombi_gui.ui.editor.periodic import PeriodicTable
from softcombi_gui.ui.editor.tree import PASTE_TIP, FactorTree
from softcombi_gui.ui.editor.view import action_button, make_action
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import STRETCH, Empty, button, card, column, holding, label, row, tooltip
from softcombi_gui.ui.runtime.session import Session

_ADDED = ("compound", "condition", *arranging.LEVELS, "element", "choice", "option", "descriptor")


class FactorsPage(QWidget):
    """The tree of factors, with its tool bar above and the details of the selected row below."""

    def __init__(self, document: Document, session: Session) -> None:
        super().__init__()
        self.document = document
        self.tree = tree = FactorTree(document)
        self.details = DetailsPane(document, session)
        self.add_actions = {tag: self._add_action(tag) for tag in _ADDED}
        tip = "Pick many elements from the periodic table"
        self.periodic_action = make_action(self, "Periodic table", "periodic-table", self._pick_elements, "Ctrl+T", tip)
        self.wrap_action = make_action(self, "Group the selected rows", "folder-outline", self._wrap, "Ctrl+Shift+G")
        theme.set_icon(self.periodic_action, "periodic-table", ICONS["element"][1])

        for action in (self.periodic_action, tree.paste_action):  # an empty tree cannot have the focus
            action.setShortcutContext(Qt.ShortcutContext.WindowShortcut)

        tip = "Show what each element is made from, and what it costs"
        self.dosing_action = make_action(self, "Precursors and prices", "scale", self._show_dosing, tip=tip)
        self.dosing_action.setCheckable(True)
        self.details.last_row.addWidget(action_button(self.dosing_action, worded=True))

        adds = self.add_actions
        worded = partial(action_button, worded=True)
        tools = (tree.paste_action, tree.duplicate_action, tree.up_action, tree.down_action, tree.delete_action)
        bar = row(
            label("Add", "muted"),
            worded(adds["compound"]),
            worded(adds["condition"]),
            self._menu_button("Group", "section", [*(adds[tag] for tag in arranging.LEVELS), self.wrap_action]),
            worded(adds["element"]),
            worded(self.periodic_action),
            self._menu_button("Choice", "choice", [adds["choice"], adds["option"], adds["descriptor"]]),
            STRETCH,
            *map(action_button, tools),
            gap=2,
        )
        tree.insertActions(tree.duplicate_action, [adds["element"], adds["option"], self.wrap_action])
        empty = Empty(
            "flask",
            "What may vary from one catalyst to the next?",
            "A compound is a mixture whose amounts add up to a total. "
            "A condition holds independent settings, such as a temperature or a method.",
            button("Pick elements", self._pick_elements, "periodic-table"),
            button("Paste rows", tree.paste_action.trigger, "clipboard", tip=PASTE_TIP),
            button("Add a condition", adds["condition"].trigger, ICONS["condition"][0]),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(card(empty))
        self._stack.addWidget(holding(column((tree, 1), self.details, gap=8)))
        self.setLayout(column(bar, (self._stack, 1), gap=6))
        self.setContentsMargins(0, 6, 0, 0)

        # Not at once: while rows are being removed, the selection still names them.
        self._selection_timer = QTimer(self, singleShot=True, interval=0)
        self._selection_timer.timeout.connect(self._show_selection)
        tree.selection_changed.connect(self._selection_timer.start)
        tree.selection_changed.connect(self._update_enabled)
        document.changed.connect(self._show_tree)
        self._update_enabled()

    def _add_action(self, tag: str) -> QAction:
        keys = "Ctrl+Return" if tag == "element" else ""
        action = make_action(
            self, LEVEL_TITLES.get(tag, tag.capitalize()), ICONS[tag][0], partial(self._add, tag), keys, TAG_HELP[tag]
        )
        theme.set_icon(action, *ICONS[tag])
        return action

    def _menu_button(self, text: str, tag: str, actions: list[QAction]) -> QToolButton:
        menu_button = action_button(QAction(f"{text} ▾", self), worded=True)
        theme.set_icon(menu_button.defaultAction(), *ICONS[tag])
        menu_button.defaultAction().setToolTip(self.add_actions[tag].toolTip())
        menu = QMenu(menu_button)
        menu.setToolTipsVisible(True)
        menu.addActions(actions)
        menu_button.setMenu(menu)
        menu_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return menu_button

    def _add(self, tag: str) -> None:
        document = self.document
        near = self.tree.current
        if tag == "element" and any(item.tag == "choice" for item in near.lineage()) and near.tag != "choice":
            tag = "option"  # the next row, where the user is listing options
        with document.change(f"Add {tag}"):
            if tag == "element":
                added = arranging.add_elements(document, ["Setting" if near.in_condition else "Element"], near)
            elif tag == "option":
                added = arranging.add_option(document, near)
            elif tag == "descriptor":
                added = arranging.add_descriptor(document, near)
            else:
                added = arranging.add(document, [arranging.new_item(tag)], near)
        self.tree.select(added, edit=True)

    def _pick_elements(self) -> None:
        table = PeriodicTable({item.name for item in self.document.root.find(*COLUMN_TAGS)}, self)
        table.accepted.connect(lambda: self._add_elements(table.picked))
        table.finished.connect(table.deleteLater)
        table.open()

    def _add_elements(self, names: list[str]) -> None:
        with self.document.change("Add elements"):
            added = arranging.add_elements(self.document, names, self.tree.current)
        self.tree.select(added, column=2)

    def _wrap(self) -> None:
        items = arranging.outermost(self.tree.selected())
        if arranging.group_for(items):
            self.tree.selectionModel().clear()
            with self.document.change("Group"):
                group = arranging.wrap(self.document, items)
            self.tree.select(group, edit=True)

    def _show_dosing(self) -> None:
        self.tree.show_dosing(self.dosing_action.isChecked())

    def _show_tree(self) -> None:
        self._stack.setCurrentIndex(bool(self.document.folder("groups").children))

    def _update_enabled(self) -> None:
        for tag, action in self.add_actions.items():
            action.setEnabled(arranging.can_add(tag, self.tree.current))
        kind = "setting" if self.tree.current.in_condition else "element"
        action = self.add_actions["element"]
        if action.text() != kind.capitalize():
            action.setText(kind.capitalize())
            action.setToolTip(tooltip(TAG_HELP[kind]))
            theme.set_icon(action, *ICONS[kind])

    def _show_selection(self) -> None:
        selected = self.tree.selected()
        current = self.tree.current
        self.wrap_action.setEnabled(arranging.group_for(arranging.outermost(selected)) is not None)
        self.details.show_items(sorted(selected, key=lambda item: item is not current))
