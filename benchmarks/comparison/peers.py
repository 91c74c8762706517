"""Random search, Optuna and BayBE as players. The libraries are imported only when their player is built."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.comparison.case import Case
from benchmarks.comparison.real import BALANCE, keys
from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.search.moves import mutate, repair, sample

POOL = 2000
NO_MOLECULE = "[H][H]"  # BayBE needs a SMILES for every option, even for "no ligand"


class Peer:
    """What the peers share: the recipes so far with their gains, and a table's untried rows."""

    def __init__(self, case: Case, seed: int) -> None:
        self.case = case
        self.design = case.lab.design
        self.space = compile_design(self.design)
        self.rng = np.random.default_rng([seed, 4])
        self.recipes = np.empty((0, self.space.width))
        self.gains = np.empty((0, len(self.design.objectives)))

    def record(self, recipes: Recipes, responses: Floats) -> None:
        self.recipes = np.concatenate([self.recipes, recipes])
        self.gains = np.concatenate([self.gains, self.case.gains(recipes, responses)])

    def untried(self, recipes: Recipes) -> Recipes:
        tried = set(keys(self.recipes))
        return recipes[[key not in tried for key in keys(recipes)]]


class Random(Peer):
    def propose(self, size: int) -> Recipes:
        known = self.case.lab.known
        return sample(self.space, size, self.rng) if known is None else self.rng.permutation(self.untried(known))[:size]


class Optuna(Peer):
    """Multivariate TPE with constant liar. A suggestion moves to the nearest legal recipe, or a table's untried one."""

    def __init__(self, case: Case, seed: int) -> None:
        import optuna

        super().__init__(case, seed)
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        warnings.filterwarnings("ignore", category=optuna.exceptions.ExperimentalWarning)
        self.seed = seed
        self.study: Any = None

    def propose(self, size: int) -> Recipes:
        import optuna

        if self.study is None:
            sampler = optuna.samplers.TPESampler(
                seed=self.seed, multivariate=True, constant_liar=True, n_startup_trials=size
            )
            self.study = optuna.create_study(directions=["maximize"] * self.gains.shape[1], sampler=sampler)
        self.trials = [self.study.ask() for _ in range(size)]
        wishes = np.array([self.suggestion(trial) for trial in self.trials])
        if self.case.lab.known is None or BALANCE not in self.design.columns:
            wishes = repair(self.space, wishes, sample(self.space, size, self.rng), self.rng)
        return wishes if self.case.lab.known is None else self.nearest_rows(wishes)

    def record(self, recipes: Recipes, responses: Floats) -> None:
        super().record(recipes, responses)
        for trial, gains in zip(self.trials, self.gains[-len(recipes) :], strict=True):
            self.study.tell(trial, gains.tolist())

    def suggestion(self, trial: Any) -> Floats:
        space = self.space
        wish = np.array([self.suggested(trial, column) for column in range(space.width)], float)
        # Each `select` is applied by rank, so that the same suggestion always means the same selection.
        for group in np.unique(space.factors["parent"][space.mixed]):
            columns = np.flatnonzero(space.factors["parent"] == group)
            falling = columns[np.argsort(-wish[columns] / space.high[columns])]
            wish[falling[space.layout.members["most"][group] :]] = 0
        return wish

    def suggested(self, trial: Any, column: int) -> float:
        space = self.space
        factor = self.design.factors[column]
        if isinstance(factor, Choice):
            return float(trial.suggest_categorical(factor.name, range(len(factor.options))))
        if factor.name == BALANCE:
            return 0  # the nearest row of the table supplies it
        if factor.levels:
            return float(sorted(factor.levels)[trial.suggest_int(factor.name, 0, len(factor.levels) - 1)])
        share = trial.suggest_float(factor.name, 0, 1)
        if space.mixed[column] and space.high[column] > 90:
            return float(
                -np.log(1 - 0.999 * share) * 20
            )  # once scaled to the total, these spread evenly over a mixture
        return float(space.low[column] + share * (space.high[column] - space.low[column]))

    def nearest_rows(self, wishes: Recipes) -> Recipes:
        rows = self.untried(self.case.lab.known)
        weights = (np.array(list(self.design.columns)) != BALANCE) / np.maximum(
            np.ptp(self.case.lab.known, axis=0), 1e-9
        )
        taken: list[int] = []
        for wish in wishes:
            distances = (np.where(self.space.is_choice, rows != wish, (rows - wish) * weights) ** 2).sum(axis=1)
            distances[taken] = np.inf
            taken.append(int(distances.argmin()))
        return rows[taken]


class BayBE(Peer):
    """BayBE's defaults: a random first generation, and then a Gaussian process with greedy batch log-EI.

    A table is one discrete space, with substance parameters for molecules and a task parameter for related work. BayBE
    cannot state a nested design, so in a made-up lab it picks from legal recipes that are drawn anew each generation.
    """

    molecules = True

    def __init__(self, case: Case, seed: int) -> None:
        from baybe import active_settings

        super().__init__(case, seed)
        warnings.filterwarnings("ignore")
        active_settings.random_seed = seed
        self.campaign: Any = None

    def propose(self, size: int) -> Recipes:
        known = self.case.lab.known
        if known is None or self.campaign is None:
            self.candidates = self.pool() if known is None else known
            self.campaign = self.new_campaign()
        return self.candidates[self.campaign.recommend(size).index]

    def record(self, recipes: Recipes, responses: Floats) -> None:
        super().record(recipes, responses)
        self.campaign.add_measurements(self.frame(recipes).assign(Gain=self.gains[-len(recipes) :, 0]))

    def pool(self) -> Recipes:
        """Random legal recipes, half of them near the ten best once there are results."""
        recipes = sample(self.space, POOL, self.rng)
        if len(self.recipes):
            best = self.recipes[np.argsort(-self.gains[:, 0])[:10]]
            recipes[: POOL // 2] = mutate(self.space, self.rng.choice(best, POOL // 2), self.rng)
        return self.rng.permutation(self.untried(np.unique(recipes, axis=0)))

    def frame(self, recipes: Recipes) -> pd.DataFrame:
        rows = recipe_frame(self.design, recipes).drop(columns=BALANCE, errors="ignore").round(6)
        return rows.assign(Task="own") if self.case.related else rows

    def new_campaign(self) -> Any:
        from baybe import Campaign
        from baybe.searchspace import SearchSpace, SubspaceDiscrete
        from baybe.targets import NumericalTarget

        candidates = self.frame(self.candidates)
        results = [self.frame(self.recipes).assign(Gain=self.gains[:, 0])] if len(self.recipes) else []
        for number, source in enumerate(self.case.related):
            results.append(source.rename(columns={source.columns[-1]: "Gain"}).assign(Task=f"related {number}"))
        everything = pd.concat([candidates, *results])
        varying = [name for name in candidates if everything[name].nunique() > 1]
        parameters = [self.parameter(name, everything[name].unique().tolist()) for name in varying]
        space = SearchSpace(SubspaceDiscrete.from_dataframe(candidates[varying], parameters))
        campaign = Campaign(space, NumericalTarget("Gain").to_objective())
        if results:
            campaign.add_measurements(pd.concat(results, ignore_index=True))
        return campaign

    def parameter(self, name: str, values: list[Any]) -> Any:
        from baybe import parameters

        if name == "Task":
            return parameters.TaskParameter(name, values, active_values=["own"])
        factor = self.design.factors[self.design.columns[name]]
        if not isinstance(factor, Choice):
            return parameters.NumericalDiscreteParameter(name, values)
        smiles = {option.name: option.smiles for option in factor.options}
        if self.molecules and any(smiles.values()):
            return parameters.SubstanceParameter(name, {value: smiles.get(value) or NO_MOLECULE for value in values})
        return parameters.CategoricalParameter(name, values)


class OneHotBayBE(BayBE):
    """BayBE with one-hot options in place of molecular descriptors."""

    molecules = False
