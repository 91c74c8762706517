"""What is recorded and measured, and what is aimed at."""

import math
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from pydantic import model_validator

from softcombi_gui.design.formula import Formula
from softcombi_gui.design.nodes.base import (
    Name,
    Node,
    Number,
    Positive,
)


class Covariate(Node):
    """Something recorded with each run that is neither chosen nor optimised, such as a reactor channel."""

    tag: Literal["covariate"] = "covariate"
    name: Name
    unit: str = ""


class Grade(Node):
    """One of the words in which a response is given, such as "fail"."""

    tag: Literal["grade"] = "grade"
    name: Name


class Response(Node):
    """A result: a number, one of some grades, or a number that is derived from a curve."""

    tag: Literal["response"] = "response"
    name: Name
    unit: str = ""
    min: Number | None = None
    max: Number | None = None
    grades: tuple[Grade, ...] = ()  # from worst to best; they count as 0, 1, 2 and so on
    against: str = ""  # the covariate, such as time on stream, against which it is measured as a curve
    of: str = ""  # the other response from whose curve it is derived
    take: Literal["mean", "last", "highest", "value", "decay"] = "mean"  # what is taken of the curve
    at: Number | None = None  # where on the curve the value is taken

    @property
    def bounds(self) -> tuple[float, float]:
        """`min` and `max`, infinite where there is none."""
        return -math.inf if self.min is None else float(self.min), math.inf if self.max is None else float(self.max)

    @property
    def grade_names(self) -> tuple[str, ...]:
        return tuple(grade.name for grade in self.grades)

    @property
    def curve(self) -> str:
        """The response that holds the points from which this one is derived; empty if there is none."""
        return self.of or (self.name if self.against else "")


class Objective(Node):
    """A formula of responses and factors to maximise, minimise or bring to a `value`."""

    tag: Literal["objective"] = "objective"
    name: str = ""
    goal: Literal["maximize", "minimize", "target"]
    formula: str
    value: Number | None = None
    weight: Positive | None = None

    @cached_property
    def parsed(self) -> Formula:
        return Formula(self.formula)


class Limit(Node):
    """Bounds that a response must keep for a recipe to be of use."""

    tag: Literal["limit"] = "limit"
    name: str = ""
    response: Name
    min: Number | None = None
    max: Number | None = None
    # An end that was given as a grade. `Design` then sets its number, halfway to the nearest grade that is ruled out.
    min_grade: str = ""
    max_grade: str = ""

    @model_validator(mode="before")
    @classmethod
    def _words_are_grades(cls, given: Any) -> Any:
        for end in ("min", "max") if isinstance(given, dict) else ():
            if isinstance(text := given.get(end), str) and text and not _is_decimal(text):
                given = given | {end: None, f"{end}_grade": text}
        return given

    def end_text(self, end: str) -> str:
        """Its "min" or "max" as it is written; empty if it has none."""
        number = getattr(self, end)
        return str(getattr(self, f"{end}_grade") or ("" if number is None else f"{number:f}"))

    def on_grades(self, grades: tuple[str, ...]) -> "Limit":
        """This limit, on a response with these grades."""
        ends: dict[str, Any] = {}
        for end, room in (("min", Decimal("-0.5")), ("max", Decimal("0.5"))):
            text = self.end_text(end)
            ends |= {end: grades.index(text) + room if text in grades else None, f"{end}_grade": text}
        return self.model_copy(update=ends)


def _is_decimal(text: str) -> bool:
    try:
        return Decimal(text).is_finite()
    except ArithmeticError:
        return False
