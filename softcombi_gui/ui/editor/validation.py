"""Validates the design being edited, and surveys what it allows, off the GUI thread."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QObject, Signal

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.design.notation import number_text, recipe_text
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.jobs import Job
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.help_text import reworded
from softcombi_gui.ui.editor.items import MEMBER_TAGS, Item, serialise
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task

SAMPLE_RECIPES = 16
# In the place of the responses and objectives, so that the recipes can be shown before those are right.
_ANY_AIM = '<response name="(any)"/><objective goal="maximize" formula="[(any)]"/></design>'


@dataclass(frozen=True)
class ValidationResult:
    """The parsed design, or its problems."""

    design: Design | None = None  # when nothing is wrong
    space: Design | None = None  # when nothing is wrong with the members and rules
    problems: list[Problem] = field(default_factory=list)


class DesignValidator(QObject):
    """Validates the document on a worker, and annotates it with the problems.

    Once the members and rules are sound it also surveys them: the number of recipes, some random ones, and the range
    that each element can reach.
    """

    validated = Signal()  # `result` is up to date
    surveyed = Signal()  # `size` or `recipes` are new

    def __init__(self, session: Session, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.document = document
        self.result: ValidationResult | None = None  # None while it is awaited
        self.size = ""
        self.recipes: list[tuple[str, str]] = []
        self._items_by_line: dict[int, Item] = {}
        self._task: Task | None = None
        self._surveys: list[Task] = []
        self._space: Design | None = None
        self._remarks: dict[str, dict[str, str]] = {}
        self._seed = 0
        document.changed.connect(self._invalidate)
        session.opened.connect(self._reset)

    def check(self) -> None:
        xml, self._items_by_line = serialise(self.document.root)
        space_xml = serialise(self.document.root, ("groups", "rules", "reactors"))[0].replace("</design>", _ANY_AIM)
        self._task = self.session.quick(lambda: _validate(xml, space_xml), self._take_result)

    def shuffle(self) -> None:
        self._seed += 1
        self._sample_recipes()

    def _invalidate(self) -> None:
        self.result = None
        if self._task:
            self._task.cancel()

    def _reset(self) -> None:
        """The session has cancelled every survey, so none is on its way."""
        self._space = None
        self.size = ""
        self.recipes = []
        self._remarks = {}

    def _take_result(self, result: ValidationResult) -> None:
        self.result = result
        if result.space is not self._space and result.space != self._space:
            while self._surveys:
                self._surveys.pop().cancel()
            self._space = space = result.space
            # A range that may no longer hold is not shown.
            self._remarks = {}
            if space:
                self._surveys.append(self.session.quick(lambda: _size(space), self._take_size, slow=True))
                self._sample_recipes()
                self._surveys.append(self.session.quick(lambda: _remarks(space), self._take_remarks, slow=True))
        self._annotate()
        self.validated.emit()

    def _sample_recipes(self) -> None:
        if space := self._space:
            self._surveys.append(self.session.quick(lambda: _recipes(space, self._seed), self._take_recipes, slow=True))

    def _take_size(self, size: str) -> None:
        self.size = size
        self.surveyed.emit()

    def _take_recipes(self, recipes: list[tuple[str, str]]) -> None:
        self.recipes = recipes
        self.surveyed.emit()

    def _take_remarks(self, remarks: dict[str, dict[str, str]]) -> None:
        self._remarks = remarks
        if self.result:
            self._annotate()

    def _annotate(self) -> None:
        assert self.result
        root = self.document.root
        problems: dict[Item, list[Problem]] = {}
        placed = [(self._items_by_line.get(problem.line, root), problem) for problem in self.result.problems]
        for item, problem in sorted(placed, key=lambda pair: pair[0] is root):  # mistakes before what is yet to do
            problems.setdefault(item, []).append(reworded(problem, item))
        self.document.annotate(problems, {item: self._remarks.get(item.name, {}) for item in root.find(*MEMBER_TAGS)})


def _validate(xml: str, space_xml: str) -> ValidationResult:
    """Parse the whole design. If that fails, parse `space_xml`, which has only its members and rules."""
    try:
        design = parse_design(xml)
    except DesignError as error:
        problems = list(error.problems)
    else:
        return ValidationResult(design, design)
    space = None
    try:
        space = parse_design(space_xml)
    except DesignError as error:
        problems += error.problems
    return ValidationResult(None, space, list(dict.fromkeys(problems)))


def _size(design: Design) -> str:
    from softcombi_gui.design.survey import size

    return str(size(compile_design(design)))


def _recipes(design: Design, seed: int) -> list[tuple[str, str]]:
    """Some random recipes, each as its formula and its conditions."""
    from softcombi_gui.search.moves import sample

    recipes = sample(compile_design(design), SAMPLE_RECIPES, np.random.default_rng(seed))
    formulas = {recipe_text(design, recipe): recipe_text(design, recipe, conditions=False) for recipe in recipes}
    return [(formula, whole.removeprefix(formula).removeprefix(", ")) for whole, formula in formulas.items()]


def _extremes(space: Space) -> Recipes:
    """Legal recipes with each element at its bounds, where those are easy to find: the solver is far slower."""
    from softcombi_gui.search.moves import repair, sample

    rng = np.random.default_rng(0)
    parents = sample(space, 4, rng)
    found = [parents]
    for column in range(space.width):
        targets = parents.copy()
        targets[:, column] = [space.low[column], space.high[column]] * 2
        found.append(repair(space, targets, parents, rng, hold=[column]))
    return np.concatenate(found)


def _remarks(design: Design) -> Job[dict[str, dict[str, str]]]:
    """By member, the texts for its reachable range ("reach") and its default step ("step")."""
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
