"""D-optimal designs for constrained mixtures, beside those of BoFire's DoE strategy.

python -m benchmarks.bofire_designs PYTHON

PYTHON is an interpreter that has BoFire. It runs this file too, so each side imports only its own library.
"""

import json
import subprocess
import sys
import time
from itertools import combinations

import numpy as np

# Each component's least and most in percent, the most of the first two together, the terms, and the runs.
CASES = {
    "Five components": ([(10, 60), (5, 40), (0, 30), (0, 20), (5, 50)], 70, "quadratic", 20),
    "Five components, linear": ([(10, 60), (5, 40), (0, 30), (0, 20), (5, 50)], 70, "main", 20),
    "Flare (McLean and Anderson)": ([(40, 60), (10, 50), (10, 50), (3, 8)], 100, "quadratic", 15),
    "Seven components": ([(0, 50), (0, 50), (5, 30), (0, 20), (0, 20), (10, 60), (0, 10)], 60, "quadratic", 36),
}
STEP = 0.1
SEEDS = 3


def theirs(bounds, most, terms, runs, seed):
    from bofire.data_models.constraints.api import LinearEqualityConstraint, LinearInequalityConstraint
    from bofire.data_models.domain.api import Domain
    from bofire.data_models.features.api import ContinuousInput, ContinuousOutput
    from bofire.data_models.strategies.api import DoEStrategy
    from bofire.data_models.strategies.doe import DOptimalityCriterion
    from bofire.strategies.api import map as strategy_of

    names = [f"x{n}" for n in range(len(bounds))]
    domain = Domain.from_lists(
        [
            ContinuousInput(key=name, bounds=(low / 100, high / 100))
            for name, (low, high) in zip(names, bounds, strict=True)
        ],
        [ContinuousOutput(key="y")],
        [
            LinearEqualityConstraint(features=names, coefficients=[1] * len(names), rhs=1),
            LinearInequalityConstraint(features=names[:2], coefficients=[1, 1], rhs=most / 100),
        ],
    )
    pairs = [f"{a}:{b}" for a, b in combinations(names, 2)] if terms == "quadratic" else []
    criterion = DOptimalityCriterion(formula=" + ".join([*names, *pairs]) + " - 1")
    return 100 * strategy_of(DoEStrategy(domain=domain, criterion=criterion, seed=seed)).ask(runs)[names].to_numpy()


def ours(bounds, most, terms, runs, seed):
    from softcombi_gui.design.files import parse_design
    from softcombi_gui.experiments.history import History
    from softcombi_gui.jobs import drain
    from softcombi_gui.models.spec import ModelSpec
    from softcombi_gui.strategies.generation import propose_generation
    from softcombi_gui.strategies.request import request_for

    elements = [
        f'<element name="x{n}" min="{low}" max="{high}" step="{STEP}"/>' for n, (low, high) in enumerate(bounds)
    ]
    rule = f'<linear max="{most}"><term name="x0"/><term name="x1"/></linear>'
    design = parse_design(
        f'<design><compound name="M">{"".join(elements)}</compound>{rule}<response name="y"/></design>'
    )
    request = request_for(runs, strategy="optimal", terms=terms)
    return drain(propose_generation(History.of(design), request, ModelSpec(), seed, {})).recipes


def timed(planner):
    """By case, a design and its seconds for each seed, after one call that loads the library."""
    planner(*CASES["Five components, linear"], 0)
    found = {name: [] for name in CASES}
    for name, case in CASES.items():
        for seed in range(SEEDS):
            start = time.perf_counter()
            found[name].append((planner(*case, seed).tolist(), time.perf_counter() - start))
    return found


def summary(case, results):
    """The median D-criterion and seconds, and the share of runs that are legal and on the steps."""
    bounds, most, terms, _ = case
    low, high = np.transpose(bounds)
    criteria = []
    for design, _ in results:
        x = np.array(design) / 100
        matrix = np.column_stack([x, *(a * b for a, b in combinations(x.T, 2) if terms == "quadratic")])
        criteria.append(np.exp(np.linalg.slogdet(matrix.T @ matrix)[1] / matrix.shape[1]))
    x = np.vstack([design for design, _ in results])
    on_steps = (np.abs(x / STEP - np.round(x / STEP)) < 1e-3) & (x > low - 1e-4) & (x < high + 1e-4)
    legal = on_steps.all(axis=1) & (np.abs(x.sum(axis=1) - 100) < 1e-4) & (x[:, :2].sum(axis=1) < most + 1e-4)
    return np.median(criteria), np.median([seconds for _, seconds in results]), legal.mean()


def main() -> None:
    if sys.argv[1] == "--bofire":
        print(json.dumps(timed(theirs)))
        return
    output = subprocess.run([sys.argv[1], __file__, "--bofire"], stdout=subprocess.PIPE, text=True, check=True).stdout
    peer = json.loads(output.splitlines()[-1])
    for name, results in timed(ours).items():
        criterion, seconds, legal = summary(CASES[name], results)
        peer_criterion, peer_seconds, peer_legal = summary(CASES[name], peer[name])
        print(
            f"{name}: {criterion / peer_criterion:.1%} of BoFire's D-efficiency; {seconds:.3f} s against "
            f"{peer_seconds:.3f} s; legal on the steps {legal:.0%} against {peer_legal:.0%}"
        )


if __name__ == "__main__":
    main()
