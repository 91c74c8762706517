"""A paragraph for a paper's methods, from what the campaign has on record."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from softcombi_gui import __version__
from softcombi_gui.campaign.state.campaign_state import CampaignState, Generation
from softcombi_gui.design.nodes.factors import Choice, Factor
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.wording import counted, listed, with_unit

CONFIRMATION = "Confirmation run of the robust recipe"  # the note of such an experiment


def methods_paragraph(state: CampaignState) -> str:
    design = state.design
    opening = f"Experiments were planned and analysed with SoftCombi {__version__} (random seed {state.seed})."
    sentences = [opening, *_space(design), *_aims(design), *_generations(state), *_results(state.history)]
    if names := list(state.history.related):
        sentences.append(f"The model also drew on related work ({_all(names)}), which is not counted as results.")
    sentences.append(f"Estimates are from {_model(ModelSpec.model_validate(state.model))}, with 90% intervals.")
    if state.example:
        sentences.append(f"[This began as the example '{state.example}': its results may be from a virtual lab.]")
    return " ".join(sentences)


def _all(words: list[str]) -> str:
    return listed(words, len(words))


def _space(design: Design) -> Iterator[str]:
    space = compile_design(design)
    for group in design.groups:
        factors = _all([_factor(space, one) for one in design.factors if design.tops[one.name] is group])
        text = f"{group.name} comprised {factors}"
        if group.tag == "compound":
            text += f", adding up to {group.total:f} {group.unit}".rstrip()
        yield f"{text}."
        for part in group.walk():
            if most := getattr(part, "select", None):
                yield f"At most {most} of the members of {part.name} were used at once."
    if design.rules:
        yield f"Recipes also had to obey {counted(len(design.rules), 'further constraint')}."


def _factor(space: Space, factor: Factor) -> str:
    column = space.design.columns[factor.name]
    if isinstance(factor, Choice):
        values = ", ".join(factor.option_names)
    elif factor.balance:
        return f"{factor.name} (balance)"
    else:
        ends = dict.fromkeys(number_text(end[column]) for end in (space.low, space.high))
        numbers = ", ".join(f"{level:f}" for level in factor.levels) if factor.levels else " to ".join(ends)
        values = f"{numbers} {space.design.unit_of(factor.name)}".strip()
    return f"{factor.name} ({values}{', or none' if may_be_absent(space)[column] else ''})"


def _aims(design: Design) -> Iterator[str]:
    yield f"We measured {_all([with_unit(one.name, one.unit) for one in design.responses])}."
    goals = []
    for one in design.objectives:
        verb = {"maximize": "maximise", "minimize": "minimise"}.get(one.goal)
        goal = f"{verb} {one.formula}" if verb else f"bring {one.formula} to {one.value:f}"
        goals.append(f"{goal} (weight {one.weight:f})" if one.weight else goal)
    limits = [
        f"{limit.response} at {word} {text} {design.unit_of(limit.response)}".strip()
        for limit in design.limits
        for word, end in (("least", "min"), ("most", "max"))
        if (text := limit.end_text(end))
    ]
    aim = _all(goals) if goals else "map the design space"
    yield f"The aim was to {aim}, with {_all(limits)}." if limits else f"The aim was to {aim}."


def _generations(state: CampaignState) -> Iterator[str]:
    """A sentence for each stretch of generations that were chosen in one way."""
    for method, stretch in groupby(state.proposals, lambda generation: _method(state, generation)):
        generations = list(stretch)
        first = generations[0].number
        which = f"Generations {first} to {generations[-1].number}" if len(generations) > 1 else f"Generation {first}"
        size = counted(sum(len(generation.ids) for generation in generations), "experiment")
        yield f"{which} ({size}) {'were' if len(generations) > 1 else 'was'} {method}."
    if steered := [str(generation.number) for generation in state.proposals if generation.steering]:
        yield f"The experimenter further restricted the choice in generation {_all(steered)}."


def _method(state: CampaignState, generation: Generation) -> str:
    strategy = generation.request["strategy"]
    settings = generation.settings
    rows = [state.rows[name] for name in generation.ids if name in state.rows]
    had_model = any(np.isfinite(made.value[rows]).any() for made in state.history.predictions.values())
    model = _model(ModelSpec.model_validate(generation.model))
    if strategy == "optimal":
        terms = {"main": "main effects", "interactions": "main effects and two-factor interactions"}
        criterion = f"{settings['criterion']}-optimal" if settings.get("criterion") in ("D", "I") else "optimal"
        return f"chosen by {criterion} design for {terms.get(str(settings.get('terms')), 'a quadratic model')}"
    if strategy == "classic":
        return "chosen by the classic strategy (a genetic algorithm)"
    if strategy != "guided":
        return f"chosen by the {strategy} strategy"
    if not had_model:
        return "spread over the design space without a model"
    if not state.design.objectives:
        return f"chosen to reduce the prediction error of {model}"
    return f"chosen by Bayesian optimisation (batch expected improvement on {model})"


def _model(spec: ModelSpec) -> str:
    return "a Gaussian-process model" if spec.title == ModelSpec().title else f"the model '{spec}'"


def _results(history: History) -> Iterator[str]:
    measured = history.states == "measured"
    samples = counted(len(set(history.samples[measured])), "sample")
    yield f"Results were recorded for {counted(int(measured.sum()), 'experiment')} on {samples}."
    parts = {
        "earlier data": measured & (history.generations == 0),
        "confirmation runs": measured & (history.notes == CONFIRMATION),
        "excluded from the analysis": measured & history.excluded,
    }
    if found := [f"{_were(int(rows.sum()))} {words}" for words, rows in parts.items() if rows.any()]:
        yield f"Of these, {_all(found)}."
    others = {"failed": "failed", "withdrawn": "had been withdrawn", "pending": "had yet to be run"}
    counts = {words: int((history.states == name).sum()) for name, words in others.items()}
    if found := [f"{count:,} {words}" for words, count in counts.items() if count]:
        yield f"A further {_all(found)}."


def _were(count: int) -> str:
    return f"{count:,} {'was' if count == 1 else 'were'}"
