"""What may be varied: elements, choices, the groups that hold them, and the reactor."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from softcombi_gui.design.nodes.base import (
    GroupTag,
    Hunch,
    Name,
    Node,
    Number,
    Percentage,
    Positive,
    Price,
    ReactorRole,
    Several,
    Whole,
)
from softcombi_gui.design.periodic import PLACES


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
    tolerance: Positive | None = None  # how far it may stray either way from what was set, in its unit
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
