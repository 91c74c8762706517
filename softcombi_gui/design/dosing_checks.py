"""Whether a design's precursors and prices make sense."""

from collections.abc import Iterator

import numpy as np

from softcombi_gui.design.components import weighed_compounds
from softcombi_gui.design.cost import cost_of
from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.design.precursors import dose_per_gram
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.tree import COST, Design


def dosing_problems(design: Design) -> list[Problem]:
    """Of a design that is sound otherwise."""
    dosed = [factor for factor in design.factors if isinstance(factor, Element) and factor.says_how_to_dose]
    if not dosed:
        return []
    tops = {top.name: top for top in (design.tops[element.name] for element in dosed)}
    if unitless := [top for top in tops.values() if top.tag == "compound" and not top.unit]:
        cause = "It has no unit, so its elements cannot be weighed or priced."
        return [Problem.at(compound, cause, "Give it the unit wt%, mol% or at%.") for compound in unitless]
    weighed = {compound.name for compound in weighed_compounds(design)}
    found = [problem for element in dosed for problem in _element(element, design.tops[element.name].name in weighed)]
    if found or not design.priced_compounds:
        return found
    for node in (*design.members.values(), *design.responses, *design.covariates):
        if node.name == COST:
            return [Problem.at(node, f"With prices, '{COST}' is worked out from them.", "Choose another name.")]
    try:
        cost_of(design, np.empty((0, len(design.factors))))
    except DesignError as error:
        return list(error.problems)
    return []


def _element(element: Element, is_weighed: bool) -> Iterator[Problem]:
    if not is_weighed:
        cause = "Only what is weighed has a precursor, a price, a pore volume or a molar mass."
        yield Problem.at(element, cause, "Remove it, or have the element in a compound of solids in wt%, mol% or at%.")
    elif precursor := element.precursor:
        if len(element.precursors) > 1:
            yield Problem.at(element, "It has more than one precursor.", "Keep the one that you use.")
        elif precursor.content and (precursor.molarity or precursor.purity):
            yield Problem.at(element, "A content of metal leaves no room for a purity or a molarity.", "Give only one.")
        elif precursor.price is not None and element.price is not None:
            yield Problem.at(element, "It has a price, and so has its precursor.", "Keep one of the two.")
        else:
            try:
                dose_per_gram(element)
            except DesignError as error:
                yield from error.problems
