"""The items being edited, and the undo stack that every change to them goes through."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from softcombi_gui.design.problems import Problem
from softcombi_gui.design.tree import Design
from softcombi_gui.ui.editor.items import Item, items_of, runs


class _Step(NamedTuple):
    do: Callable[[], None]
    undo: Callable[[], None]


class _Change(QUndoCommand):
    """Steps that have been taken already when they are pushed."""

    def __init__(self, label: str, steps: list[_Step]) -> None:
        super().__init__(label)
        self.steps = steps
        self.taken = True

    def redo(self) -> None:
        if not self.taken:
            for step in self.steps:
                step.do()

    def undo(self) -> None:
        self.taken = False
        for step in reversed(self.steps):
            step.undo()


class Document(QObject):
    """`set`, `insert` and `remove` are called inside `change` or `typing`, which make them one step to undo."""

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
        self.root = items_of(Design())
        self.stack = QUndoStack(self)
        self.problems: dict[Item, list[Problem]] = {}
        self.remarks: dict[Item, dict[str, str]] = {}  # what the preview found: an item's "reach" and default "step"
        self._troubled: set[Item] = set()
        self._steps: list[_Step] = []
        self._label = ""
        self._typist: object = None
        for signal in (self.text_changed, self.inserted, self.removed, self.reset):
            signal.connect(self.changed)

    def folder(self, name: str) -> Item:
        return next(folder for folder in self.root.children if folder.tag == name)

    def load(self, root: Item) -> None:
        """Start afresh, with nothing to undo."""
        self._steps = []
        self.stack.clear()
        self._set_root(root)

    def annotate(self, problems: dict[Item, list[Problem]], remarks: dict[Item, dict[str, str]]) -> None:
        self.problems = problems
        self.remarks = remarks
        self._troubled = {holder for item in problems for holder in item.lineage()}
        self.annotated.emit()

    def troubled(self, item: Item) -> bool:
        """Whether it has a problem, or holds an item that has."""
        return item in self._troubled

    @contextmanager
    def change(self, label: str) -> Iterator[None]:
        self.settle()
        self._label = label
        yield
        self.settle()

    @contextmanager
    def typing(self, label: str, typist: object) -> Iterator[None]:
        """A change that the same typist's next keystroke replaces, until `settle` or `abandon`.

        So a name that passes through "C" on its way from "Cu" to "Co" is never mistaken for carbon.
        """
        self.abandon(typist)
        self.settle()
        self._label = label
        self._typist = typist
        yield

    def settle(self) -> None:
        steps = self._steps
        self._steps = []
        self._typist = None
        if steps:
            self.stack.push(_Change(self._label, steps))

    def abandon(self, typist: object) -> None:
        while self._steps and typist is self._typist:
            self._steps.pop().undo()

    def undo(self) -> None:
        self.settle()
        self.stack.undo()

    def redo(self) -> None:
        self.settle()
        self.stack.redo()

    def set(self, item: Item, attribute: str, text: str) -> None:
        if text != item[attribute]:
            self._take(partial(self._set, item, attribute, text), partial(self._set, item, attribute, item[attribute]))

    def insert(self, parent: Item, row: int, items: list[Item]) -> None:
        if items:
            self._take(partial(self._insert, parent, row, items), partial(self._remove, parent, row, items))

    def remove(self, items: list[Item]) -> None:
        for run in runs(items):
            assert run[0].parent
            place = (run[0].parent, run[0].row, run)
            self._take(partial(self._remove, *place), partial(self._insert, *place))

    def replace(self, root: Item) -> None:
        self._take(partial(self._set_root, root), partial(self._set_root, self.root))

    def _take(self, do: Callable[[], None], undo: Callable[[], None]) -> None:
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
