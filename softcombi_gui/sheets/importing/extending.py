"""A design with one more column, element, option or curve, as a sheet calls for."""

from collections.abc import Collection

from softcombi_gui.design.nodes.factors import Choice, Group, Member, Option
from softcombi_gui.design.nodes.results import Covariate
from softcombi_gui.design.periodic import is_metal_compound
from softcombi_gui.design.rebuilding import changed, with_child, with_member
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.profiling.columns import amount_element, factor_for, response_for
from softcombi_gui.sheets.profiling.profiles import ColumnProfile
from softcombi_gui.sheets.units import units_agree


def with_option(design: Design, choice: str, name: str) -> Design:
    def extended(member: Choice) -> Member:
        if any(option.descriptors for option in member.options):
            cause = f"The options of {choice} have descriptors, which the sheet does not give for '{name}'."
            raise SoftCombiError(cause, "Add the option in the design, with its descriptors.")
        if name.casefold() in map(str.casefold, member.option_names):
            return member
        return changed(member, options=(*member.options, Option(name=name)))

    return with_member(design, choice, extended)


def with_element(design: Design, name: str, sibling: str) -> Design:
    """The new element stands beside its sibling and has its range, but may be left out."""
    if name in design.members:
        return design
    element = changed(design.members[sibling], name=name, symbol="", optional=True, balance=False)
    return with_child(design, design.parents[sibling].name, element)


def with_column(design: Design, profile: ColumnProfile, role: str) -> Design:
    """With a column as a "factor", a "response" or a "covariate". A metal's amounts join the mixture of metals."""
    if profile.name in [*design.members, *design.response_names, *(one.name for one in design.covariates)]:
        return design
    if role == "response":
        return changed(design, responses=(*design.responses, response_for(profile)))
    if role == "covariate":
        return changed(design, covariates=(*design.covariates, Covariate(name=profile.name, unit=profile.unit)))
    metals = [
        factor.name
        for factor in design.factors
        if design.in_compound(factor.name) and is_metal_compound(factor.name) and not getattr(factor, "balance", False)
    ]
    metals = [name for name in metals if units_agree(profile.unit, design.unit_of(name))]
    if metals and profile.is_numeric and is_metal_compound(profile.name):
        element = amount_element(profile.name, profile.numbers).model_copy(update={"optional": True})
        return with_child(design, design.parents[metals[-1]].name, element)
    conditions = [group for group in design.groups if group.tag == "condition" and group.select is None]
    if conditions:
        return with_child(design, conditions[0].name, factor_for(profile))
    group = Group(tag="condition", name=f"{profile.name} settings", members=(factor_for(profile),))
    return changed(design, groups=(*design.groups, group))


def with_curves(design: Design, names: Collection[str], axis: Covariate, take: str) -> Design:
    """With these responses measured against the covariate `axis`."""
    settings = {"against": axis.name, "take": take}
    responses = tuple(one.model_copy(update=settings) if one.name in names else one for one in design.responses)
    is_known = any(covariate.name == axis.name for covariate in design.covariates)
    return changed(design, responses=responses, covariates=design.covariates + (() if is_known else (axis,)))
