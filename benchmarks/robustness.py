"""The default strategy beside Optuna and random search, on made-up problems of many kinds.

    python benchmarks/robustness.py [NAME ...] [--seeds 10] [--first-seed 0]

A score is the best noise-free result so far: 0 for a typical recipe, 1 for the best that a long search finds. Optuna
runs its multivariate TPE sampler with constant liar, on one number or option for each factor; its suggestions are moved
to the nearest legal recipe, at no cost.
"""

import argparse
import warnings

import numpy as np
import optuna
from landscapes import PROBLEMS

from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.play import Yardstick, play
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import repair, sample
from softcombi_gui.strategies.request import Request


def true_fitness(lab, recipes):
    return History.of(lab.design, recipes, lab.truth(recipes)).fitness


def optuna_campaign(lab, size, generations, seed, sampler=None):
    """The history of a campaign that Optuna steers."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)
    sampler = sampler or optuna.samplers.TPESampler(
        seed=seed, multivariate=True, constant_liar=True, n_startup_trials=size
    )
    study = optuna.create_study(directions=["maximize"] * len(lab.design.objectives), sampler=sampler)
    space, rng, history = compile_design(lab.design), np.random.default_rng(seed), History.of(lab.design)
    for _ in range(generations):
        trials = [study.ask() for _ in range(size)]
        wishes = np.array(
            [[suggested(space, trial, column) for column in range(space.width)] for trial in trials], float
        )
        for row in wishes:
            keep_largest(space, row)
        recipes = repair(space, wishes, sample(space, size, rng), rng)
        history = history.followed_by(recipes, lab.measure(recipes, rng))
        for trial, gains in zip(trials, history.gains[-size:], strict=True):
            study.tell(trial, gains.tolist())
    return history


def suggested(space, trial, column):
    factor = space.design.factors[column]
    if space.is_choice[column]:
        return trial.suggest_categorical(factor.name, range(len(factor.options)))
    if factor.levels:
        return float(sorted(factor.levels)[trial.suggest_int(factor.name, 0, len(factor.levels) - 1)])
    share = trial.suggest_float(factor.name, 0, 1)
    if space.mixed[column] and space.high[column] > 90:
        return -np.log(1 - 0.999 * share) * 20  # once scaled to the total, these spread evenly over a mixture
    return space.low[column] + share * (space.high[column] - space.low[column])


def keep_largest(space, wish):
    """Apply each `select` by rank, so that the same suggestion always means the same selection."""
    for group in np.unique(space.factors["parent"][space.mixed]):
        columns = np.flatnonzero(space.factors["parent"] == group)
        wish[columns[np.argsort(-wish[columns] / space.high[columns])[space.layout.members["most"][group] :]]] = 0


def one_seed(problem, seed):
    """Each player's scores by experiment, and how many of our intervals held."""
    rng = np.random.default_rng(seed)
    lab, experiments = problem.lab(rng), problem.size * problem.generations
    space, survey = compile_design(lab.design), Yardstick(lab).survey
    ours = drain(play(lab, Request(size=problem.size), problem.generations, seed))
    played = [
        ours.recipes,
        optuna_campaign(lab, problem.size, problem.generations, seed).recipes,
        sample(space, experiments, rng),
    ]
    curves = np.fmax.accumulate([true_fitness(lab, recipes) for recipes in played], axis=1)
    start, search = survey.recipes[survey.ranking[:200]], GeneticSettings(generations=60, crossover="blend")
    best = max(
        drain(evolve(space, lambda recipes: true_fitness(lab, recipes), start, rng, search)).scores.max(), curves.max()
    )
    typical, name = np.nanmedian(survey.fitness), lab.design.objective_names[0]
    _, low, high = (part[problem.size :] for part in ours.predictions[name])
    measured = ours.outcomes[name][problem.size :]
    return (curves - typical) / (best - typical), np.mean((low <= measured) & (measured <= high))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(PROBLEMS))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    print("| Problem | Generations | Random | Optuna | SoftCombi | Saving over Optuna | Intervals that held |")
    print("|---|---|---|---|---|---|---|")
    for name in arguments.names or PROBLEMS:
        problem = PROBLEMS[name]
        seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
        curves, held = (
            np.mean(part, axis=0) for part in zip(*(one_seed(problem, seed) for seed in seeds), strict=True)
        )
        ours, peer, blind = curves[:, problem.size - 1 :: problem.size]
        target, generations = min(ours[-1], peer[-1]), np.arange(1, problem.generations + 1)
        saving = np.interp(target, peer, generations) / np.interp(target, ours, generations)
        scores = f"{blind[-1]:.2f} | {peer[-1]:.2f} | {ours[-1]:.2f} | {saving:.1f}× | {held:.0%}"
        print(f"| `{name}`: {problem.about} | {problem.generations} × {problem.size} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
