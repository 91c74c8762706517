"""The design as an immutable tree. Each class is a tag of the design file, and each field an attribute."""

import math
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationInfo, field_validator, model_validator

from softcombi_gui.design.formula import Formula

Name: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=250)]
Number: TypeAlias = Annotated[Decimal, Field(allow_inf_nan=False, max_digits=15)]
Positive: TypeAlias = Annotated[Number, Field(gt=0)]
Whole: TypeAlias = Annotated[int, Field(ge=0, le=100_000)]
Several: TypeAlias = Annotated[int, Field(ge=1, le=100_000)]
Hunch: TypeAlias = Literal["", "promising", "unlikely"]
GroupTag: TypeAlias = Literal["compound", "section", "subsection", "condition", "type", "subtype"]


class Node(BaseModel):
    """Anything in a design. Two nodes are equal when they say the same, on whatever line."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    line: int = Field(default=0, exclude=True, repr=False)  # in the file that it was read from

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "name", None)))


class Element(Node):
    """A factor that takes a number: a component of a compound, or a condition such as a temperature."""

    tag: Literal["element"] = "element"
    name: Name
    min: Number | None = None
    max: Number | None = None
    step: Positive | None = None
    levels: tuple[Number, ...] | None = None
    unit: str = ""
    optional: bool = False
    scale: Literal["linear", "log"] = "linear"
    shared_by: Several | None = None
    symbol: str = ""
    balance: bool = False
    smiles: str = ""
    hunch: Hunch = ""


class Descriptor(Node):
    """A number that describes an option, from which a model can tell which options are alike."""

    tag: Literal["descriptor"] = "descriptor"
    name: Name
    value: Annotated[float, Field(allow_inf_nan=False)]


class Option(Node):
    """One of the values of a choice."""

    tag: Literal["option"] = "option"
    name: Name
    smiles: str = ""
    hunch: Hunch = ""
    descriptors: tuple[Descriptor, ...] = ()


class Choice(Node):
    """A factor that takes one of several named options."""

    tag: Literal["choice"] = "choice"
    name: Name
    optional: bool = False
    shared_by: Several | None = None
    options: tuple[Option, ...] = ()

    @property
    def option_names(self) -> list[str]:
        return [option.name for option in self.options]


class Group(Node):
    """A compound or a condition, or a part of one. `select` is the most members that may be present at once."""

    tag: GroupTag
    name: Name
    total: Positive = Decimal(100)  # of a compound
    unit: str = ""
    min: Number | None = None
    max: Number | None = None
    select: Several | None = None
    select_min: Whole = 0
    optional: bool = False
    stage: Literal["make", "test"] = "make"
    members: tuple["Group | Element | Choice", ...] = ()

    def walk(self) -> Iterator["Group | Element | Choice"]:
        """This group and all that it holds, in the order of the file."""
        yield self
        for member in self.members:
            yield from member.walk() if isinstance(member, Group) else [member]


Factor: TypeAlias = Element | Choice
Member: TypeAlias = Group | Element | Choice


class Clause(Node):
    """One part of a forbidden combination."""

    tag: Literal["present", "absent"]
    name: Name
    option: Name | None = None
    min: Number | None = None
    max: Number | None = None


class Forbid(Node):
    """A rule: no recipe may meet all of these clauses."""

    tag: Literal["forbid"] = "forbid"
    name: str = ""
    terms: tuple[Clause, ...] = ()


class Term(Node):
    """An element or a group in a `Sum`, with its weight."""

    tag: Literal["term"] = "term"
    name: Name
    factor: Number = Decimal(1)


class Sum(Node):
    """A bound on a weighted sum of amounts (`linear`), or on how many elements are present (`count`)."""

    tag: Literal["linear", "count"]
    name: str = ""
    min: Number | None = None
    max: Number | None = None
    terms: tuple[Term, ...] = ()


Rule: TypeAlias = Forbid | Sum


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


class Design(Node):
    """What may be varied, the rules, what is measured and the objective. `design.files` reads a checked one."""

    tag: Literal["design"] = "design"
    name: str = ""
    groups: tuple[Group, ...] = ()  # the compounds and conditions
    rules: tuple[Rule, ...] = ()
    covariates: tuple[Covariate, ...] = ()
    responses: tuple[Response, ...] = ()
    objectives: tuple[Objective, ...] = ()
    limits: tuple[Limit, ...] = ()

    @field_validator("limits")
    @classmethod
    def _number_the_grades(cls, limits: tuple[Limit, ...], info: ValidationInfo) -> tuple[Limit, ...]:
        grades = {response.name: response.grade_names for response in info.data.get("responses", ())}
        return tuple(
            limit.on_grades(grades[limit.response]) if grades.get(limit.response) else limit for limit in limits
        )

    @cached_property
    def members(self) -> dict[str, Member]:
        """Every group, element and choice by name, in the order of the file."""
        return {member.name: member for group in self.groups for member in group.walk()}

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        """The elements and choices: the columns of a recipe."""
        return tuple(member for member in self.members.values() if not isinstance(member, Group))

    @cached_property
    def columns(self) -> dict[str, int]:
        return {factor.name: column for column, factor in enumerate(self.factors)}

    @cached_property
    def parents(self) -> dict[str, Group]:
        groups = (member for member in self.members.values() if isinstance(member, Group))
        return {member.name: group for group in groups for member in group.members}

    @cached_property
    def tops(self) -> dict[str, Group]:
        """The compound or condition that each member belongs to."""
        return {member.name: group for group in self.groups for member in group.walk()}

    @cached_property
    def response_names(self) -> list[str]:
        return [response.name for response in self.responses]

    @cached_property
    def objective_names(self) -> list[str]:
        """What each objective is called. One that is just a response goes by that response's name."""
        plain = (
            ["Objective"] if len(self.objectives) == 1 else [f"Objective {n + 1}" for n in range(len(self.objectives))]
        )
        return [
            objective.name
            or (objective.parsed.bare_name if objective.parsed.bare_name in self.response_names else name)
            for objective, name in zip(self.objectives, plain, strict=True)
        ]

    @cached_property
    def outcome_names(self) -> list[str]:
        """All that can be predicted: the responses, then the objectives computed from them."""
        return list(dict.fromkeys(self.response_names + self.objective_names))

    @cached_property
    def decisive_responses(self) -> list[str]:
        """The responses that an objective or a limit uses."""
        used = {name for objective in self.objectives for name in objective.parsed.names}
        return [name for name in self.response_names if name in used | {limit.response for limit in self.limits}]

    @cached_property
    def sample_columns(self) -> list[int]:
        """The factors that make a sample: all but those of `stage="test"` conditions."""
        return [column for name, column in self.columns.items() if self.tops[name].stage != "test"]

    @cached_property
    def elements_and_options(self) -> tuple[Element | Option, ...]:
        """All that may have a structure or a hunch."""
        return tuple(one for factor in self.factors for one in getattr(factor, "options", [factor]))

    @property
    def seeks_front(self) -> bool:
        """Whether the aim is a Pareto front, as it is for several objectives with no weights."""
        return len(self.objectives) > 1 and self.objectives[0].weight is None

    def in_compound(self, name: str) -> bool:
        return self.tops[name].tag == "compound"

    def unit_of(self, name: str) -> str:
        """The unit of a factor, response, covariate or objective; an element inherits its compound's."""
        if name in self.members:
            return getattr(self.members[name], "unit", "") or self.tops[name].unit
        if name not in self.response_names and name in self.objective_names:
            name = self.objectives[self.objective_names.index(name)].parsed.bare_name
        recorded: list[Response | Covariate] = [*self.responses, *self.covariates]
        return next((item.unit for item in recorded if item.name == name), "")
