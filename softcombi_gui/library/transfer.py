"""Starting a campaign's model from a library model, and finding out whether that helps."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.library.saved_model import SavedModel
from softcombi_gui.library.sources import ReadableCampaign
from softcombi_gui.models.dataset import TooFewResults, campaign_data
from softcombi_gui.models.features import Features
from softcombi_gui.models.mlp.transfer import TransferEnsemble, with_new_inputs
from softcombi_gui.models.selection.assessment import Assessment
from softcombi_gui.models.selection.validation import cross_validate
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.search.moves import sample
from softcombi_gui.sheets.units import units_agree
from softcombi_gui.wording import listed


@dataclass(frozen=True, eq=False)
class TransferTrial:
    """The assessments are None while the campaign has too few results for them."""

    spec: ModelSpec
    used: bool
    remarks: tuple[str, ...]  # the verdict first
    with_it: Assessment | None = None
    without: Assessment | None = None

    @property
    def table(self) -> pd.DataFrame:
        """The cross-validated RMSE of each response."""
        sides = {"RMSE with transfer": self.with_it, "RMSE without": self.without}
        errors = {title: side.table.set_index("Response")["RMSE"] for title, side in sides.items() if side}
        return pd.DataFrame(errors).reset_index()

    def __str__(self) -> str:
        return " ".join(self.remarks)


def matches(model: SavedModel, design: Design, stated: Mapping[str, str] | None = None) -> dict[str, str]:
    """The design's name for each of the model's inputs and outputs: as stated ("" for none), or else the same."""
    found = {name: name for name in model.inputs if name in design.columns}
    found |= {name: name for name in model.outputs if name in design.response_names}
    if len(model.outputs) == len(design.responses) == 1:
        found[next(iter(model.outputs))] = design.response_names[0]
    for name, own in (stated or {}).items():
        if name not in model.inputs | model.outputs:
            cause = f"The model '{model.name}' has no input or output '{name}'."
            raise SoftCombiError(cause, suggest(name, model.inputs | model.outputs))
        kind, known = ("factor", list(design.columns)) if name in model.inputs else ("response", design.response_names)
        if own and own not in known:
            raise SoftCombiError(f"The design has no {kind} '{own}'.", suggest(own, known))
        found = {other: taken for other, taken in found.items() if taken != own or other in (stated or {})}
        found[name] = own
    return {name: own for name, own in found.items() if own}


def trying_in(
    campaign: ReadableCampaign, model: SavedModel, stated: Mapping[str, str] | None = None
) -> Job[TransferTrial]:
    if model.campaign == campaign.id:
        cause = f"'{model.name}' learnt from this campaign's own results, so a test on them would flatter it."
        raise SoftCombiError(cause, "Use it in the campaign of a related reaction.")
    return trying_transfer(campaign.history(), campaign.model, model, stated, campaign.seed)


def trying_transfer(
    history: History, present: ModelSpec, model: SavedModel, stated: Mapping[str, str] | None = None, seed: int = 0
) -> Job[TransferTrial]:
    """Cross-validate the campaign's model with the transfer and without. Nothing is stored."""
    design = history.design
    matched = matches(model, history.design, stated)
    spec = yield from _transferred(model, design, matched)
    notes = _notes(model, design, matched)
    try:
        data = campaign_data(history)
    except TooFewResults:
        verdict = (
            f"Training will start from '{model.name}'. There are too few results to test that yet, so at each "
            "generation it is tested against starting from nothing, and used only where it helps."
        )
        return TransferTrial(spec, True, (verdict, *notes))
    assert spec.start
    helped = []
    for name, target in zip(data.output_names, data.targets.T, strict=True):
        if name in spec.start.outputs:
            transfer = TransferEnsemble(spec.start, data.input_names, name, seed)
            yield from transfer.fitting(data.inputs, target)
            helped += [name] * transfer.helped_
    with_it = yield from cross_validate(history, spec, seed)
    without = yield from cross_validate(history, present, seed)
    if used := bool(helped) and with_it.error < without.error:
        less = 1 - (with_it.error / without.error) ** 0.5
        verdict = (
            f"'{model.name}' helps with {listed(helped)}: the cross-validated error is {less:.0%} less. It is used."
        )
    else:
        verdict = f"'{model.name}' does not help here, so it is not used. The model stays: {present}."
    return TransferTrial(spec, used, (verdict, *notes), with_it, without)


def _transferred(model: SavedModel, design: Design, matched: Mapping[str, str]) -> Job[ModelSpec]:
    """The network, made to take the design's recipes as its models see them."""
    inputs = {name: own for name, own in matched.items() if name in model.inputs}
    outputs = {name: own for name, own in matched.items() if name in model.outputs}
    for found, kind, theirs in ((inputs, "inputs", model.inputs), (outputs, "outputs", model.outputs)):
        if not found:
            cause = f"None of the {kind} of '{model.name}' ({listed(list(theirs))}) has a namesake in this design."
            raise SoftCombiError(cause, "Say which of the design's names each one matches.")
    space = compile_design(design)
    features = Features(space)
    recipes = sample(space, 1000 + 3 * len(features.names), np.random.default_rng(0))
    old = model.matrix(recipe_frame(design, recipes), inputs)
    names = tuple(outputs.get(name, "") for name in model.network.outputs)
    renamed = model.network.model_copy(update={"outputs": names})
    start = yield from with_new_inputs(renamed, old, features(recipes), features.names)
    return ModelSpec(
        kind="perceptron", layers=start.layers, activation=start.activation, start=start, origin=model.name
    )


def _notes(model: SavedModel, design: Design, matched: Mapping[str, str]) -> list[str]:
    notes = [
        f"{name} is in {unit} in that model, and in {design.unit_of(matched[name])} here: it is not converted."
        for name, unit in model.inputs.items()
        if name in matched and not units_agree(unit, design.unit_of(matched[name]))
    ]
    if unmatched := [name for name in model.inputs if name not in matched]:
        notes.append(f"With no match in this design, and so held average: {listed(unmatched)}.")
    return notes
