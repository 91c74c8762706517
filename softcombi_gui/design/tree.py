"""The design as an immutable tree. Each class is a tag of the design file, and each field an attribute."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationInfo, field_validator, model_validator

from softcombi_gui.design.formula import Formula
from softcombi_gui.design.periodic import PLACES

COST = "Cost"  # what formulas and limits call the cost of a gram, in a design with prices

Name: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=250)]
Number: TypeAlias = Annotated[Decimal, Field(allow_inf_nan=False, max_digits=15)]
Positive: TypeAlias = Annotated[Number, Field(gt=0)]
Price: TypeAlias = Annotated[Number, Field(ge=0)]
Percentage: TypeAlias = Annotated[Positive, Field(le=100)]
Whole: TypeAlias = Annotated[int, Field(ge=0, le=100_000)]
Several: TypeAlias = Annotated[int, Field(ge=1, le=100_000)]
Hunch: TypeAlias = Literal["", "promising", "unlikely"]
ReactorRole: TypeAlias = Literal["", "block", "run", "each"]  # one value to a block or to a run, or each in turn
GroupTag: TypeAlias = Literal["compound", "section", "subsection", "condition", "type", "subtype"]


class Node(BaseModel):
    """Anything in a design. Two nodes are equal when they say the same, on whatever line."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    line: int = Field(default=0, exclude=True, repr=False)  # in the file that it was read from

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "name", None)))


class Precursor(Node):
    """What is dosed to get an element: a solid or, with a `molarity` in mol/L, a stock solution."""

    tag: Literal["precursor"] = "precursor"
    formula: Name
    purity: Percentage | None = None  # in %; up to 1, a fraction
    molarity: Positive | None = None
    content: Percentage | None = None  # wt% of the metal, where the formula does not tell
    price: Price | None = None  # of a gram, or of a mL of a stock solution

    @property
    def pure_share(self) -> float:
        purity = float(self.purity or 1)
        return purity if purity <= 1 else purity / 100

    @property
    def without_unknown_water(self) -> str:
        return re.sub(r"\s*[·•∙⋅.* ]\s*[xn]\s*H[2₂]O$", "", self.formula)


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
    reactor: ReactorRole = ""
    symbol: str = ""
    balance: bool = False
    smiles: str = ""
    hunch: Hunch = ""
    price: Price | None = None  # of a gram
    pore_volume: Positive | None = None  # of a support, in mL/g
    molar_mass: Positive | None = None  # in g/mol, for what has no formula
    precursors: tuple[Precursor, ...] = ()  # one at most

    @property
    def precursor(self) -> Precursor | None:
        return self.precursors[0] if self.precursors else None

    @property
    def is_priced(self) -> bool:
        return self.price is not None or any(precursor.price is not None for precursor in self.precursors)

    @property
    def says_how_to_dose(self) -> bool:
        return bool(self.precursors or self.is_priced or self.pore_volume or self.molar_mass)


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
    reactor: ReactorRole = ""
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
    reactor: ReactorRole = ""  # of a compound, such as a feed
    members: tuple["Group | Element | Choice", ...] = ()

    def walk(self) -> Iterator["Group | Element | Choice"]:
        """This group and all that it holds, in the order of the file."""
        yield self
        for member in self.members:
            yield from member.walk() if isinstance(member, Group) else [member]

    @property
    def elements(self) -> list[Element]:
        return [member for member in self.walk() if isinstance(member, Element)]

    @cached_property
    def supports(self) -> list[str]:
        """The names of what may carry the rest: a balance that is no chemical element, or what is said to."""
        groups = [one for one in self.walk() if isinstance(one, Group) and one is not self]
        named = {e.name for one in groups if re.search("(?i)support|carrier", one.name) for e in one.elements}
        return [
            element.name
            for element in self.elements
            if element.name in named
            or element.pore_volume
            or (element.balance and (element.symbol or element.name) not in PLACES.keys() - {"C"})
        ]

    @property
    def is_in_fractions(self) -> bool:
        """Whether its unit says %, though the whole, support and all, adds up to 1."""
        return self.tag == "compound" and self.total == 1 and "%" in self.unit and bool(self.supports)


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


class FormulaRule(Node):
    """A bound on a formula of elements and groups, such as a ratio or a product."""

    tag: Literal["rule"] = "rule"
    name: str = ""
    formula: str
    min: Number | None = None
    max: Number | None = None

    @cached_property
    def parsed(self) -> Formula:
        return Formula(self.formula)


class AllowedPair(Node):
    """An option or a member of each side of an `Allow`, which may be in one recipe."""

    tag: Literal["pair"] = "pair"
    first: Name
    second: Name


class Allow(Node):
    """A rule: of the options or members of `first` and those of `second`, only these pairs may be together."""

    tag: Literal["allow"] = "allow"
    name: str = ""
    first: Name
    second: Name
    pairs: tuple[AllowedPair, ...] = ()


Rule: TypeAlias = Forbid | Sum | FormulaRule | Allow


class Reactor(Node):
    """Where a generation is tested: so many `channels` or a plate of `rows` and `columns`, in blocks of `block`."""

    tag: Literal["reactor"] = "reactor"
    channels: Several | None = None
    rows: Several | None = None
    columns: Several | None = None
    block: Several | None = None

    @property
    def capacity(self) -> int:
        """How many samples one run holds."""
        return self.channels or (self.rows or 1) * (self.columns or 1)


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
    reactors: tuple[Reactor, ...] = ()  # one at most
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
    def priced_compounds(self) -> list[Group]:
        return [group for group in self.groups if any(element.is_priced for element in group.elements)]

    @property
    def known_names(self) -> list[str]:
        """What follows from a recipe alone, and may stand in an objective or a limit like a response."""
        return [COST] if self.priced_compounds else []

    @property
    def cost_limits(self) -> list[Limit]:
        return [limit for limit in self.limits if limit.response in self.known_names]

    @property
    def response_limits(self) -> list[Limit]:
        return [limit for limit in self.limits if limit.response not in self.known_names]

    @cached_property
    def objective_names(self) -> list[str]:
        """What each objective is called. One that is just a response goes by that response's name."""
        plain = (
            ["Objective"] if len(self.objectives) == 1 else [f"Objective {n + 1}" for n in range(len(self.objectives))]
        )
        quantities = [*self.response_names, *self.known_names]
        return [
            objective.name or (objective.parsed.bare_name if objective.parsed.bare_name in quantities else name)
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
        if name in self.members and self.tops[name].is_in_fractions:
            return f"{self.tops[name].unit.replace('%', '').strip()} fraction".strip()
        if name in self.members:
            return getattr(self.members[name], "unit", "") or self.tops[name].unit
        if name not in self.response_names and name in self.objective_names:
            name = self.objectives[self.objective_names.index(name)].parsed.bare_name
        if name in self.known_names:
            return "per g"
        recorded: list[Response | Covariate] = [*self.responses, *self.covariates]
        return next((item.unit for item in recorded if item.name == name), "")
