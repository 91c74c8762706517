"""What the strategies tell the live view."""

from itertools import groupby

import numpy as np
import pytest

from softcombi_gui.jobs import drain
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import sample
from softcombi_gui.search.steps import Picks, SearchStep
from softcombi_gui.strategies.guided.reporting import SearchReporter
from tests.design.designs import design_of, elements, mixture, space_of
from tests.strategies.test_guided import hill, measured, propose


def test_the_promise_is_the_exponential_of_the_score_that_is_maximised():
    space = space_of(mixture("ABC"))
    rng = np.random.default_rng(0)
    start = sample(space, 20, rng)
    reporter = SearchReporter(lambda recipes: np.log(hill(recipes)), 1, 0, 8)
    reports = []
    end = drain(
        reporter.relay(evolve(space, reporter.score, start, rng, GeneticSettings(generations=4))), reports.append
    )
    steps = [report.detail for report in reports]
    assert [step.step for step in steps] == [0, 1, 2, 3, 4]
    assert steps[-1].mean / steps[0].mean == pytest.approx(hill(end.recipes).mean() / hill(start).mean())
    assert (steps[0].population == start).all()


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_with_shared_values_no_search_falls_and_every_pick_is_told(strategy):
    furnace = elements("T", more='shared-by="4"')
    history = measured(design_of(f'{mixture("ABC")}<condition name="Oven">{furnace}</condition>'), hill, 24)
    told = []
    proposal = propose(history, 8, strategy=strategy, watch=lambda progress: told.append(progress.detail))
    steps = [step for step in told if isinstance(step, SearchStep)]
    searches = [list(search) for _, search in groupby(steps, lambda step: step.search)]
    assert len(searches) >= (7 if strategy == "guided" else 1)
    for search in searches:
        heights = [step.mean if step.is_relative else step.best for step in search]
        assert heights == sorted(heights)
    assert (np.vstack([pick.recipes for pick in told if isinstance(pick, Picks)]) == proposal.recipes).all()
