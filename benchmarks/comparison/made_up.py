"""Problems whose laboratory is a formula."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import landscapes
from benchmarks.comparison.case import Case, Problem, share_of_best
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.labs import Lab, lab_for
from softcombi_gui.rehearsal.yardstick import Yardstick
from softcombi_gui.search.genetic import GeneticSettings, evolve

THESIS = {
    "ridges": landscapes.Problem("equation 6.7 of the thesis", lambda rng: lab_for("ridges"), 45, 11),
    "odhp": landscapes.Problem("equation 6.3 of the thesis", lambda rng: lab_for("odhp"), 25, 4),
}


def case_of(draw_lab: Callable[[np.random.Generator], Lab], seed: int) -> Case:
    """The typical result is the median of a random survey, and the best is that of a long search from its top."""
    rng = np.random.default_rng([seed, 0])
    lab = draw_lab(rng)
    survey = Yardstick(lab).survey
    search = evolve(
        compile_design(lab.design),
        lambda recipes: History.of(lab.design, recipes, lab.truth(recipes)).gains[:, 0],
        survey.recipes[survey.ranking[:200]],
        rng,
        GeneticSettings(generations=200, crossover="blend"),
    )
    return Case(lab, share_of_best(np.nanmedian(survey.gains), drain(search).scores.max()))


PROBLEMS = {
    name: Problem(
        problem.about[0].upper() + problem.about[1:], partial(case_of, problem.lab), problem.size, problem.generations
    )
    for name, problem in (THESIS | landscapes.PROBLEMS).items()
}
