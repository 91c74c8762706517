"""The design as an immutable tree, of the classes in `nodes`."""

from functools import cached_property
from typing import Literal

from pydantic import ValidationInfo, field_validator

from softcombi_gui.design.nodes.base import Node
from softcombi_gui.design.nodes.factors import Element, Factor, Group, Member, Option, Reactor
from softcombi_gui.design.nodes.results import Covariate, Limit, Objective, Response
from softcombi_gui.design.nodes.rules import Rule
from softcombi_gui.errors import SoftCombiError

COST = "Cost"  # what formulas and limits call the cost of a gram, in a design with prices
ADD_OBJECTIVE = "Add one to the design, to say what to maximise or minimise."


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
        """The responses that an objective or a limit uses. With no objective all are mapped, and so all count."""
        if not self.objectives:
            return self.response_names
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

    def require_objective(self, what: str) -> None:
        """Raise if the design only maps its responses. `what` starts the sentence that says so."""
        if not self.objectives:
            raise SoftCombiError(f"{what} needs an objective, and this design has none.", ADD_OBJECTIVE)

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
