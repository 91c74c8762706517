"""The items being edited, and the undo stack that every change to them goes through."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from softcombi_gui.design.problems import Problem
from softcombi_gui.design.tree import Design
from softcombi_gui.ui.editor.items import Item, contiguous_runs, items_from_design


class _Step(NamedTuple):
    do: Callable[[], None]
    undo: Callable[[], None]


class _Change(QUndoCommand):
    """An undo command whose steps are already applied when it is pushed, so the first `redo` does nothing."""

    def __init__(self, label: str, steps: list[_Step]) -> None:
        super().__init__(label)
        self.steps = steps
        self.applied = True

    def redo(self) -> None:
        if not self.applied:
            for step in self.steps:
                step.do()

    def undo(self) -> None:
        self.applied = False
        for step in reversed(self.steps):
            step.undo()


class Document(QObject):
    """The tree of items, with its undo stack and the problems found in it.

    Call `set`, `insert`, `remove` and `replace` inside `change` or `typing`, which group them into one undo command.
    """

    text_changed = Signal(object)  # the item
    inserting = Signal(object, int, int)  # the parent, the first row and the last
    inserted = Signal(object, int, int)
    removing = Signal(object, int, int)
    removed = Signal(object, int, int)
    resetting = Signal()
    reset = Signal()
    changed = Signal()  # after any of the above
    annotated = Signal()  # `problems` or `remarks` are new

    def __init__(self) -> None:
        super().__init__()
        self.root = items_from_design(Design())
        self.stack = QUndoStack(self)
        self.problems: dict[Item, list[Problem]] = {}
        self.remarks: dict[Item, dict[str, str]] = {}  # what the preview found: an item's "reach" and default "step"
        self._with_problems: set[Item] = set()
        self._steps: list[_Step] = []
        self._label = ""
        self._editor_key: object = None
        for signal in (self.text_changed, self.inserted, self.removed, self.reset):
            signal.connect(self.changed)

    def folder(self, name: str) -> Item:
        """The top-level item that holds the design's "groups", "rules", "responses" and so on."""
        return next(folder for folder in self.root.children if folder.tag == name)

    def load(self, root: Item) -> None:
        """Start afresh, with nothing to undo."""
        self._steps = []
        self.stack.clear()
        self._set_root(root)

    def annotate(self, problems: dict[Item, list[Problem]], remarks: dict[Item, dict[str, str]]) -> None:
        self.problems = problems
        self.remarks = remarks
        self._with_problems = {holder for item in problems for holder in item.lineage()}
        self.annotated.emit()

    def has_problems(self, item: Item) -> bool:
        """Whether it has a problem, or holds an item that has."""
        return item in self._with_problems

    @contextmanager
    def change(self, label: str) -> Iterator[None]:
        """A transaction: the edits made in the block become one undo command with this label."""
        self.commit()
        self._label = label
        yield
        self.commit()

    @contextmanager
    def typing(self, label: str, editor_key: object) -> Iterator[None]:
        """A provisional change, which the next keystroke with the same `editor_key` replaces.

        It lasts until `commit` or `rollback`. So a name that passes through "C" on its way from "Cu" to "Co" is never
        mistaken for carbon.
        """
        self.rollback(editor_key)
        self.commit()
        self._label = label
        self._editor_key = editor_key
        yield

    def commit(self) -> None:
        """Push the pending steps, if any, onto the undo stack."""
        steps = self._steps
        self._steps = []
        self._editor_key = None
        if steps:
            self.stack.push(_Change(self._label, steps))

    def rollback(self, editor_key: object) -> None:
        """Undo the pending steps, if they came from this editor."""
        while self._steps and editor_key is self._editor_key:
            self._steps.pop().undo()

    def undo(self) -> None:
        self.commit()
        self.stack.undo()

    def redo(self) -> None:
        self.commit()
        self.stack.redo()

    def set(self, item: Item, attribute: str, text: str) -> None:
        if text != item[attribute]:
            self._apply(partial(self._set, item, attribute, text), partial(self._set, item, attribute, item[attribute]))

    def insert(self, parent: Item, row: int, items: list[Item]) -> None:
        if items:
            self._apply(partial(self._insert, parent, row, items), partial(self._remove, parent, row, items))

    def remove(self, items: list[Item]) -> None:
        for run in contiguous_runs(items):
            assert run[0].parent
            place = (run[0].parent, run[0].row, run)
            self._apply(partial(self._remove, *place), partial(self._insert, *place))

    def replace(self, root: Item) -> None:
        self._apply(partial(self._set_root, root), partial(self._set_root, self.root))

    def _apply(self, do: Callable[[], None], undo: Callable[[], None]) -> None:
        self._steps.append(_Step(do, undo))
        do()

    def _set(self, item: Item, attribute: str, text: str) -> None:
        if text:
            item.texts[attribute] = text
        else:
            del item.texts[attribute]
        self.text_changed.emit(item)

    def _insert(self, parent: Item, row: int, items: list[Item]) -> None:
        self.inserting.emit(parent, row, row + len(items) - 1)
        parent.children[row:row] = items
        for item in items:
            item.parent = parent
        self.inserted.emit(parent, row, row + len(items) - 1)

    def _remove(self, parent: Item, row: int, items: list[Item]) -> None:
        self.removing.emit(parent, row, row + len(items) - 1)
        del parent.children[row : row + len(items)]
        for item in items:
            item.parent = None
        self.removed.emit(parent, row, row + len(items) - 1)

    def _set_root(self, root: Item) -> None:
        self.resetting.emit()
        self.root = root
        self.reset.emit()
        self.annotate({}, {})
