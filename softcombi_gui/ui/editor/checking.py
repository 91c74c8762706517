"""Checking what has been typed and surveying what it allows, off the GUI thread."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QObject, Signal

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.notation import number_text, recipe_text
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.design.tree import Design, Element
from softcombi_gui.jobs import Job
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import MEMBER_TAGS, Item, written
from softcombi_gui.ui.editor.words import reworded
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task

DRAWN = 16
# In the place of the responses and objectives, so that the recipes can be shown before those are right.
_ANY_AIM = '<response name="(any)"/><objective goal="maximize" formula="[(any)]"/></design>'


@dataclass(frozen=True)
class Verdict:
    design: Design | None = None  # when nothing is wrong
    space: Design | None = None  # when nothing is wrong with the members and rules
    problems: list[Problem] = field(default_factory=list)


class Checker(QObject):
    judged = Signal()  # `verdict` is that of the document as it stands
    surveyed = Signal()  # `size` or `recipes` are new

    def __init__(self, session: Session, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.document = document
        self.verdict: Verdict | None = None  # None while it is awaited
        self.size = ""
        self.recipes = list[tuple[str, str]]()
        self._lines: dict[int, Item] = {}
        self._task: Task | None = None
        self._surveys: list[Task] = []
        self._space: Design | None = None
        self._remarks: dict[str, dict[str, str]] = {}
        self._seed = 0
        document.changed.connect(self._outdate)
        session.opened.connect(self._forget)

    def check(self) -> None:
        xml, self._lines = written(self.document.root)
        space_xml = written(self.document.root, ("groups", "rules"))[0].replace("</design>", _ANY_AIM)
        self._task = self.session.quick(lambda: _judge(xml, space_xml), self._judged)

    def shuffle(self) -> None:
        self._seed += 1
        self._draw()

    def _outdate(self) -> None:
        self.verdict = None
        if self._task:
            self._task.cancel()

    def _forget(self) -> None:
        """The session has cancelled every survey, so none is on its way."""
        self._space = None
        self.size = ""
        self.recipes = []
        self._remarks = {}

    def _judged(self, verdict: Verdict) -> None:
        self.verdict = verdict
        if verdict.space is not self._space and verdict.space != self._space:
            while self._surveys:
                self._surveys.pop().cancel()
            self._space = space = verdict.space
            # A range that may no longer hold is not shown.
            self._remarks = {}
            if space:
                self._surveys.append(self.session.quick(lambda: _size(space), self._sized, slow=True))
                self._draw()
                self._surveys.append(self.session.quick(lambda: _remarks(space), self._remarked, slow=True))
        self._annotate()
        self.judged.emit()

    def _draw(self) -> None:
        if space := self._space:
            self._surveys.append(self.session.quick(lambda: _recipes(space, self._seed), self._drawn, slow=True))

    def _sized(self, size: str) -> None:
        self.size = size
        self.surveyed.emit()

    def _drawn(self, recipes: list[tuple[str, str]]) -> None:
        self.recipes = recipes
        self.surveyed.emit()

    def _remarked(self, remarks: dict[str, dict[str, str]]) -> None:
        self._remarks = remarks
        if self.verdict:
            self._annotate()

    def _annotate(self) -> None:
        assert self.verdict
        root = self.document.root
        problems = dict[Item, list[Problem]]()
        placed = [(self._lines.get(problem.line, root), problem) for problem in self.verdict.problems]
        for item, problem in sorted(placed, key=lambda pair: pair[0] is root):  # mistakes before what is yet to do
            problems.setdefault(item, []).append(reworded(problem, item))
        self.document.annotate(problems, {item: self._remarks.get(item.name, {}) for item in root.find(*MEMBER_TAGS)})


def _judge(xml: str, space_xml: str) -> Verdict:
    designs: list[Design | None] = []
    problems: list[Problem] = []
    for text in (xml, space_xml):
        try:
            designs.append(parse_design(text))
        except DesignError as error:
            designs.append(None)
            problems += error.problems
        if designs[0]:
            return Verdict(designs[0], designs[0])
    return Verdict(None, designs[1], list(dict.fromkeys(problems)))


def _size(design: Design) -> str:
    from softcombi_gui.design.survey import size

    return str(size(compile_design(design)))


def _recipes(design: Design, seed: int) -> list[tuple[str, str]]:
    """Each recipe's formula, and its conditions."""
    from softcombi_gui.search.moves import sample

    recipes = sample(compile_design(design), DRAWN, np.random.default_rng(seed))
    formulas = {recipe_text(design, recipe): recipe_text(design, recipe, conditions=False) for recipe in recipes}
    return [(formula, whole.removeprefix(formula).removeprefix(", ")) for whole, formula in formulas.items()]


def _extremes(space: Space) -> Recipes:
    """Legal recipes with each element at its bounds, where those are easy to find: the solver is far slower."""
    from softcombi_gui.search.moves import repair, sample

    rng = np.random.default_rng(0)
    found = [parents := sample(space, 4, rng)]
    for column in range(space.width):
        wishes = parents.copy()
        wishes[:, column] = [space.low[column], space.high[column]] * 2
        found.append(repair(space, wishes, parents, rng, hold=[column]))
    return np.concatenate(found)


def _remarks(design: Design) -> Job[dict[str, dict[str, str]]]:
    from softcombi_gui.design.survey import reach

    space = compile_design(design)
    ranges = yield from reach(space, _extremes(space))
    remarks = {}
    for name, ends in ranges.items():
        member = design.members[name]
        if ends is None:
            remarks[name] = {"reach": "never present"}
        elif isinstance(member, Element):
            step = grid_of(member, design.tops[name]).step
            span = " to ".join(dict.fromkeys(map(number_text, ends)))
            remarks[name] = {"reach": span, "step": f"{step.normalize():f}" if step else ""}
    return remarks
