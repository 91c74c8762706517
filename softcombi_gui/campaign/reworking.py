"""Working on a draft before it is accepted: keeping, rejecting and editing rows, and proposing the rest again.

A row stands for its place. So with a series, all the tests of a sample are kept, rejected or edited together.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign.listing import allowed_candidates
from softcombi_gui.campaign.proposing import Draft, choosing, drafted
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.design.off_steps import faults
from softcombi_gui.design.reactor import series_of, shared_columns
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.experiments.typed import Ids, column_of, id_list, recipe_value
from softcombi_gui.jobs import Job
from softcombi_gui.search.moves import fault
from softcombi_gui.strategies.request import OWN, Request

Edits = Mapping[str, Mapping[str, Any]]  # by id: the new values, by factor


def places_of(draft: Draft, ids: Ids) -> set[int]:
    """The places of these rows of the draft."""
    places = dict(zip(draft.history.ids.tolist(), draft.proposal.places, strict=True))
    for name in id_list(ids):
        if name not in places:
            raise SoftCombiError(f"The proposal has no row '{name}'.", suggest(name, places))
    return {places[name] for name in id_list(ids)}


def proposing_again(snapshot: Snapshot, draft: Draft, keep: Ids, request: Request | None) -> Job[Draft]:
    """Other recipes for all places but those kept. If the request or the results have changed, they may be the same."""
    state = snapshot.state
    if (draft.basis[0], draft.history.design) != (state.id, state.design):
        raise SoftCombiError("This draft was made for another design or campaign.", "Start a new one.")
    recipes = _by_place(draft)
    kept = draft.kept | places_of(draft, keep)
    passed_over = [*draft.picks.passed_over, *(recipe for place, recipe in recipes.items() if place not in kept)]
    if draft.basis[1] != state.evidence:
        kept = frozenset(place for place in kept if recipe_keys(recipes[place][None])[0] not in state.history.tried)
        passed_over = []
    if request is not None and not _is_same(request, draft.request):
        listed = None if request.candidates is None else allowed_candidates(state.design, request)
        draft = replace(draft, request=request, listed=listed)
        passed_over = []
    draft = replace(draft, kept=frozenset(kept), attempt=draft.attempt + 1)
    staying = {place: recipes[place] for place in kept}
    if passed_over:
        try:
            again = yield from _redrafting(snapshot, draft, staying, passed_over=passed_over)
            if len(set(again.proposal.places)) >= len(recipes):
                return again
        except SoftCombiError:
            pass  # a small design has run out, or else the same error follows
        again = yield from _redrafting(snapshot, draft, staying, passed_over=[])
        remark = "Too few recipes are left for all to be new, so some have been shown before."
        return replace(again, proposal=replace(again.proposal, remarks=(*again.remarks, remark)))
    return (yield from _redrafting(snapshot, draft, staying, passed_over=[]))


def reworking(snapshot: Snapshot, draft: Draft, reject: Ids, edit: Edits) -> Job[Draft]:
    """The draft with the edits made, and with other recipes in the rejected places. All else stays."""
    draft.action_for(snapshot)  # refuses a draft that is out of date
    rejected = places_of(draft, reject)
    recipes = _by_place(draft)
    edited: set[int] = set()
    for name in id_list([*id_list(reject), *edit]):
        if _is_own(draft, places_of(draft, [name])):
            cause = f"{name} is a recipe that you added, and is stored already."
            raise SoftCombiError(cause, "Withdraw it in Experiments, and propose again.")
    for name, values in edit.items():
        (place,) = places_of(draft, [name])
        try:
            recipes |= _edited(draft, recipes, place, values)
        except SoftCombiError as error:
            raise SoftCombiError(error.cause, error.remedy, name) from None
        edited.add(place)
    staying = {place: recipe for place, recipe in recipes.items() if place not in rejected}
    turned_down = [*draft.picks.rejected, *(recipes[place] for place in sorted(rejected))]
    draft = replace(draft, kept=(draft.kept | edited) - rejected)
    return (yield from _redrafting(snapshot, draft, staying, rejected=turned_down))


def _redrafting(snapshot: Snapshot, draft: Draft, staying: Mapping[int, Floats], **decided: Any) -> Job[Draft]:
    picks = replace(draft.picks, kept=staying, **decided)
    proposal = yield from choosing(snapshot.state, draft.request, picks, draft.listed, draft.attempt)
    stated = dict(zip(recipe_keys(draft.proposal.recipes), draft.proposal.reasons, strict=True))
    rows = zip(proposal.places, recipe_keys(proposal.recipes), proposal.reasons, strict=True)
    reasons = [stated.get(key, "As you edited it") if place in staying else reason for place, key, reason in rows]
    again = drafted(snapshot, draft.request, replace(proposal, reasons=reasons), picks, draft.listed)
    return replace(again, kept=draft.kept & set(proposal.places), attempt=draft.attempt)


def _by_place(draft: Draft) -> dict[int, Floats]:
    return dict(zip(draft.proposal.places, draft.proposal.recipes, strict=True))


def _is_own(draft: Draft, places: set[int]) -> bool:
    rows = zip(draft.proposal.places, draft.proposal.reasons, strict=True)
    return any(place in places and reason == OWN for place, reason in rows)


def _is_same(one: Request, other: Request) -> bool:
    """`==` cannot compare two DataFrames."""
    lists = [each.candidates if isinstance(each.candidates, str) else id(each.candidates) for each in (one, other)]
    return dict(one) | {"candidates": lists[0]} == dict(other) | {"candidates": lists[1]}


def _edited(draft: Draft, recipes: Mapping[int, Floats], place: int, values: Mapping[str, Any]) -> dict[int, Floats]:
    """The recipes that change: this one and, for a value that its block shares, the rest of the block."""
    design = draft.history.design
    recipe = edited_recipe(design, recipes[place], values)
    changed = {place: recipe}
    for column, size in shared_columns(design).items():
        for other in (other for other in recipes if other != place and other // size == place // size):
            if not np.array_equal(recipes[other][column], recipe[column], equal_nan=True):
                if _is_own(draft, {other}):
                    cause = f"A recipe that you added shares its {design.factors[column].name}."
                    raise SoftCombiError(cause, "Leave that as it is.")
                changed.setdefault(other, recipes[other].copy())[column] = recipe[column]
    for other, each in changed.items():
        if why := _fault(draft, each):
            which = "this recipe" if other == place else "the shared value for the rest of the block"
            raise SoftCombiError(f"The design does not allow {which}. {why}", "Correct it, or revise the design.")
    series = series_of(design)
    everything = np.delete(list({**recipes, **changed}.values()), [series.column] if series else [], axis=1)
    if len(set(recipe_keys(everything))) < len(everything):
        raise SoftCombiError(
            "The proposal would have the same recipe twice.", "Make them differ, or add a replicate later."
        )
    return changed


def edited_recipe(design: Design, recipe: Floats, values: Mapping[str, Any]) -> Floats:
    """The recipe with these values, as they were typed. A balance that is not given takes what remains."""
    recipe = recipe.copy()
    series = series_of(design)
    for name, value in values.items():
        if series and column_of(design, name) == series.column:
            raise SoftCombiError(f"Every catalyst is tested at each {name}.", "Hold it to test fewer of its values.")
        recipe[column_of(design, name)] = recipe_value(design, name, value)
    for factor in design.factors:
        if isinstance(factor, Element) and factor.balance and factor.name not in values:
            top = design.tops[factor.name]
            others = [design.columns[one.name] for one in top.walk() if one.tag == "element" and one is not factor]
            recipe[design.columns[factor.name]] = round(float(top.total) - recipe[others].sum(), 10)
    return recipe


def _fault(draft: Draft, recipe: Floats) -> str:
    design = draft.history.design
    if not draft.listed:
        return fault(compile_design(design), recipe)
    return next((f"It has a fault: {words}." for words, misses in faults(design, recipe[None]) if misses[0]), "")
