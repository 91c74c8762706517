"""What is settled about the results before any model is fitted: each response's link, and its wild values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.models.gp.covariance import KernelTerm
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.link import Link, choose_link
from softcombi_gui.models.nuisances import nuisance_blocks
from softcombi_gui.models.wild_values import gross, screen
from softcombi_gui.tuning import Tuning
from softcombi_gui.wording import listed

LARGEST = 1e100  # beyond it, squares overflow


@dataclass(frozen=True, eq=False)
class PreparedResults:
    """A history's results as every model takes them."""

    history: History
    trusted: History  # the same, with each wild value replaced by what the model takes it for
    links: Mapping[str, Link]  # by response, and by objective
    extra_sds: Mapping[str, Floats]  # by response, for each experiment, on the link's scale; above 0 where wild
    possible_discoveries: Flags  # the experiments with a wild value that is good, and not yet contradicted

    def known_sds(self, response: str) -> Floats:
        """Each result's own noise on the link's scale: its error margin, and what is added for a wild value."""
        margins = np.nan_to_num(self.history.margins[response])
        if not margins.any():
            return self.extra_sds[response]
        link = self.links[response]
        values = self.trusted.outcomes[response]
        # A margin may reach past a bound, where the link is steep, so the shorter side that moves at all counts.
        with np.errstate(all="ignore"):
            sides = np.abs([link(values + margins) - link(values), link(values - margins) - link(values)])
        shorter = np.fmin(*np.where(sides > 0, sides, np.nan))
        return np.asarray(np.hypot(self.extra_sds[response], np.nan_to_num(shorter, posinf=0)))

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        """A sentence for each response that has wild values, which names them."""
        remarks = []
        for name, sds in self.extra_sds.items():
            rows = np.flatnonzero(sds)
            named = [f"{self.history.outcomes[name][row]:.6g} in {self.history.ids[row]}" for row in rows]
            if named:
                remarks.append(
                    f"Far from the other results, and not taken at face value: {name} of {listed(named, 5)}. "
                    "Correct a slip, or repeat the experiment to confirm it."
                )
        return tuple(remarks)


@lru_cache(maxsize=2)
def prepare(history: History, tuning: Tuning, with_links: bool = True) -> PreparedResults:
    """Gross values are left out in choosing a link, and then judged again on its scale."""
    design = history.design
    links = dict.fromkeys(design.outcome_names, Link())
    extra_sds = {name: np.zeros(len(history)) for name in design.response_names}
    possible_discoveries = np.zeros(len(history), bool)
    if not history.usable.any():
        return PreparedResults(history, history, links, extra_sds, possible_discoveries)
    encoding = KernelEncoding(compile_design(design), tuning=tuning)
    points = encoding(history.recipes)
    broad = encoding.scaled_by_prior(points, KernelTerm.BROAD)
    fine = encoding.scaled_by_prior(points, KernelTerm.FINE)
    nuisances = np.hstack([np.empty((len(history), 0)), *nuisance_blocks(history)])

    def link_of(results: History, name: str, bounds: tuple[float, float], side: float) -> Link:
        rows = np.flatnonzero(results.has_result(name))
        rows = rows[~gross(results.outcomes[name][rows], tuning)]
        costs = tuning.bad_side_link_cost * (side > 0), tuning.bad_side_link_cost * (side < 0)
        if not (len(rows) and with_links):
            return Link()
        return choose_link(broad[rows], results.outcomes[name][rows], bounds, costs)

    responses = np.clip(history.responses, -LARGEST, LARGEST)
    with single_threaded_blas(with_scipy=False):
        for column, response in enumerate(design.responses):
            name = response.name
            side = good_side(history, name)
            links[name] = link = link_of(history, name, response.bounds, side)
            rows = np.flatnonzero(history.has_result(name))
            if len(rows):
                values = history.outcomes[name][rows]
                on_bound = np.isin(values, response.bounds)
                screened = screen(fine[rows], nuisances[rows], link(values), on_bound, side, tuning)
                extra_sds[name][rows] = screened.extra_sds
                possible_discoveries[rows] |= screened.possible_discoveries
                wild = screened.extra_sds > 0
                responses[rows[wild], column] = link.inverse(screened.values[wild])
        is_wild = np.column_stack(list(extra_sds.values())) > 0
        trusted = replace(history, responses=responses, below_detection=history.below_detection & ~is_wild)
        for name, objective in zip(design.objective_names, design.objectives, strict=True):
            if (bare := objective.parsed.bare_name) in design.response_names:
                links[name] = links[bare]
            elif any(not links[used].is_identity for used in objective.parsed.names if used in design.response_names):
                side = {"maximize": 1, "minimize": -1, "target": 0}[objective.goal]
                links[name] = link_of(trusted, name, (-np.inf, np.inf), side)
    return PreparedResults(history, trusted, links, extra_sds, possible_discoveries)


def good_side(history: History, response: str) -> float:
    """1 if more of a response is better for the objectives, or else for its limits; -1 if less is; otherwise 0."""
    design = history.design
    using = [objective for objective in design.objectives if response in objective.parsed.names]
    if any(objective.goal == "target" for objective in using):
        return 0.0
    if not using:
        limits = [limit for limit in design.limits if limit.response == response]
        return float(np.sign(sum((limit.min is not None) - (limit.max is not None) for limit in limits)))
    column = design.response_names.index(response)
    nudged = history.responses.copy()
    nudged[:, column] += 1e-4 * np.abs(nudged[:, column])
    changes = replace(history, responses=nudged).gains - history.gains
    return float(np.sign(np.nansum(np.sign(changes))))
