"""SoftCombi as a player: its public interface at its default settings, and the same with other help or none."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from lxml import etree

from benchmarks.comparison.case import Case
from softcombi_gui import Campaign
from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import to_xml
from softcombi_gui.experiments.frames import frame_recipes, recipe_frame


class SoftCombi:
    """A campaign in a file of its own. The wait for a proposal includes storing it."""

    def __init__(self, case: Case, seed: int, design: Design | None = None) -> None:
        self.design = design or case.lab.design
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.campaign = Campaign.create(Path(self.folder.name, "played.softcombi"), self.design, seed=seed)
        self.options = {"candidates": recipe_frame(self.design, case.lab.known)} if case.listed else {}
        self.held: list[bool] = []  # whether each 90% interval held its measurement
        for number, source in enumerate(case.related, 1):
            self.campaign.learn_from(source, name=f"Related {number}")

    def propose(self, size: int) -> Recipes:
        self.proposal = self.campaign.propose(size, **self.options)
        return frame_recipes(self.design, self.proposal)

    def record(self, recipes: Recipes, responses: Floats) -> None:
        results = pd.DataFrame(responses, self.proposal.index, self.design.response_names)
        for name, values in results.dropna().items():
            if f"low {name}" in self.proposal:
                interval = self.proposal.loc[values.index]
                self.held.extend(values.between(interval[f"low {name}"], interval[f"high {name}"]))
        state = np.where(results.isna().all(axis=1), "failed", "measured")
        self.campaign.record(results.assign(id=self.proposal["id"], state=state), accept=True)


def unhelped(case: Case, seed: int) -> SoftCombi:
    return SoftCombi(replace(case, related=[]), seed)


def with_shuffled_sources(case: Case, seed: int) -> SoftCombi:
    """The related results say nothing of the recipes beside them."""
    rng = np.random.default_rng([seed, 2])
    name = case.lab.design.response_names[0]
    sources = [source.assign(**{name: rng.permutation(source[name])}) for source in case.related]
    return SoftCombi(replace(case, related=sources), seed)


def with_reversed_sources(case: Case, seed: int) -> SoftCombi:
    """The related reactions do best where they really did worst."""
    name = case.lab.design.response_names[0]
    sources = [source.assign(**{name: source[name].max() - source[name]}) for source in case.related]
    return SoftCombi(replace(case, related=sources), seed)


def with_hunches(kind: str, case: Case, seed: int) -> SoftCombi:
    """No related work, but hunches on a quarter of each choice's options at either end: right, wrong or random."""
    rng = np.random.default_rng([seed, 3])
    known = case.lab.known
    rows = recipe_frame(case.lab.design, known)
    gains = pd.Series(case.gains(known, case.lab.truth(known))[:, 0], rows.index)
    tree = etree.fromstring(to_xml(case.lab.design).encode())
    for choice in tree.iter("choice"):
        rising = list(gains.groupby(rows[choice.get("name")]).mean().sort_values().index)
        order = {"right": rising, "wrong": rising[::-1], "random": list(rng.permutation(rising))}[kind]
        count = max(len(order) // 4, 1)
        hunches = dict.fromkeys(order[:count], "unlikely") | dict.fromkeys(order[-count:], "promising")
        for option in choice.iter("option"):
            if option.get("name") in hunches:
                option.set("hunch", hunches[option.get("name")])
    return SoftCombi(replace(case, related=[]), seed, parse_design(etree.tostring(tree, encoding="unicode")))
