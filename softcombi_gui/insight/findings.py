"""Which factors, ingredients and pairs make a difference, by forward stepwise regression. It needs no surrogate.

Nothing is reported unless a permutation test finds that the results differ from noise, and each kind of finding is
Bonferroni-corrected for its number of candidates. Covariates and generations enter first, then factors, strongest
first, then pairs. Each is tested with the others in the regression, so that an element is not credited with the effect
of those that it was combined with in later generations.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.insight.drift import generation_blocks, repeats_rule_out_drift, with_block_covariate
from softcombi_gui.insight.ingredients import holding, ingredients_of
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.permutation_test import FEWEST_RECIPES, noise_p_value
from softcombi_gui.insight.regression import (
    NO_SLOPE,
    LeastSquares,
    Slope,
    factor_terms,
    normal_scores,
    robust_scores,
    winsorised_values,
)
from softcombi_gui.insight.repeats import group_equal
from softcombi_gui.models.nuisances import nuisance_blocks

NOISE_LEVEL = 0.02  # how often pure noise passes for a pattern
LEVEL = 0.03  # and how often one kind of finding holds a false one, where there is a pattern
AGREEMENT = 0.02  # the level at which the ranks must bear out a pair
NUISANCE_LEVEL = 0.02  # and that at which a covariate or drift is allowed for
FEWEST = 3  # recipes with an ingredient or a pair, and without
MOST_FACTORS = 15
MOST_PAIRS = 6
PAIRS_TESTED = 15


class Pair(NamedTuple):
    """The interaction of two ingredients."""

    first: int  # ingredients
    second: int
    synergy: Slope  # the gain with both, beyond what each adds alone
    sign: int  # 0 unless proven


@dataclass
class Findings:
    """What the tests found. Signs are +1 for better, and -1 for worse."""

    p_value: float  # of the permutation test against pure noise
    generations_differ: bool = False  # by progress or by drift
    factors: list[int] = field(default_factory=list)  # the columns that matter, clearest first
    presence: dict[int, int] = field(default_factory=dict)  # by ingredient
    amount: dict[int, int] = field(default_factory=dict)  # by ingredient: what more of it does; 0 for an optimum
    pairs: list[Pair] = field(default_factory=list)  # the strongest, proven or not

    @property
    def is_pattern(self) -> bool:
        return self.p_value <= NOISE_LEVEL


def find(observations: Observations) -> Findings:
    space = observations.space
    recipes = observations.recipes
    gains = observations.gains
    if len(observations) < FEWEST_RECIPES:
        return Findings(1.0)
    blocks = generation_blocks(observations.history.generations[observations.rows])
    if repeats_rule_out_drift(
        observations.aim.gain(observations.values[observations.rows]), blocks, observations.groups
    ):
        blocks = np.zeros_like(blocks)
    blocks = blocks[np.searchsorted(observations.rows, observations.firsts)]
    shift = LeastSquares.mean(len(gains)).f_test(np.eye(blocks.max() + 1)[blocks], robust_scores(gains))
    p_value = noise_p_value(space, recipes, gains, blocks, _blind_predictions(observations, blocks))
    findings = Findings(p_value, generations_differ=shift < NUISANCE_LEVEL)
    history = with_block_covariate(observations.history)
    nuisances = [_means(columns[observations.rows], observations.groups) for columns in nuisance_blocks(history)]
    columns = list(range(space.width))
    made = space.design.sample_columns
    samples, firsts = group_equal(observations.intended[:, made])
    if made and len(firsts) < len(recipes):
        # Tests of one sample share its luck in the making, so what it is made of has one vote per sample.
        tested = [column for column in columns if column not in made]
        selection = _ForwardSelection(space, recipes, gains, nuisances, findings, columns)
        selection.judge(tested)
        conditions = LeastSquares.mean(len(gains)).plus(np.hstack([selection.terms[column] for column in tested]))
        recipes = recipes[firsts]
        columns = made
        gains = _means(conditions.residuals(gains), samples)[:, 0]
        nuisances = [_means(nuisance, samples) for nuisance in nuisances]
    selection = _ForwardSelection(space, recipes, gains, nuisances, findings, columns)
    selection.pair(columns)
    selection.judge(columns)
    return findings


def _blind_predictions(observations: Observations, blocks: Ints) -> Floats:
    """The gain that was predicted for each recipe before any result of its block was known; otherwise NaN."""
    history = observations.history
    aim = observations.aim
    if aim.name not in history.predictions:
        return np.full(len(observations), np.nan)
    generations = pd.Series(history.generations[observations.firsts])
    is_blind = generations.groupby(blocks).transform("nunique") == 1
    return np.where(is_blind, aim.gain(history.predictions[aim.name].value[observations.firsts]), np.nan)


def _without_wild_values(gains: Floats) -> Floats:
    """Centred, and held to within a hundred times their usual range, so that one slip cannot swamp every estimate."""
    usual = winsorised_values(gains)
    reach = 100 * np.ptp(usual) or 1e100
    return np.clip(gains - np.median(usual), -reach, reach)


def _means(values: Floats, groups: Ints) -> Floats:
    return np.asarray(pd.DataFrame(values).groupby(groups).mean())


class _ForwardSelection:
    """Selects the significant factors among `columns`. `pair` and `judge` then write into `findings`."""

    def __init__(
        self,
        space: Space,
        recipes: Recipes,
        gains: Floats,
        nuisances: list[Floats],
        findings: Findings,
        columns: list[int],
    ) -> None:
        self.gains = _without_wild_values(gains)
        self.ranks = normal_scores(gains)
        self.findings = findings
        self.scores = robust_scores(gains)
        self.level = LEVEL if findings.is_pattern else 0.0
        self.terms = factor_terms(space, recipes)
        self.held = holding(space, recipes)
        self.space = space
        self.ingredients = ingredients_of(space)
        self.proven_pairs: list[tuple[set[int], Floats]] = []  # for each proven pair, its columns and who holds it
        self.fit = LeastSquares.mean(len(gains))
        for nuisance in nuisances:
            if self.fit.f_test(nuisance, self.scores) < NUISANCE_LEVEL:
                self.fit = self.fit.plus(nuisance)
        self.before: dict[int, LeastSquares] = {}  # for each factor that matters, what the stronger ones explain
        for column in self._without_proxies(self._forward(columns)):
            self.before[column] = self.fit
            self.fit = self.fit.plus(self.terms[column])
        self.alone = self.fit  # by the factors, before any pair

    def _forward(self, columns: list[int]) -> list[int]:
        """The significant factors, strongest first."""
        fit = self.fit
        left = list(columns)
        chosen: list[int] = []
        while left and len(chosen) < MOST_FACTORS:
            p_values = [fit.f_test(self.terms[column], self.scores) for column in left]
            if min(p_values) >= self.level / self.space.width:
                break
            chosen.append(left.pop(int(np.argmin(p_values))))
            fit = fit.plus(self.terms[chosen[-1]])
        return chosen

    def _without_proxies(self, chosen: list[int]) -> list[int]:
        """Backward elimination of components. A filler can enter first by mirroring those that enter after it."""

        def p_value(column: int) -> float:
            others = [self.terms[other] for other in chosen if other != column]
            return self.fit.plus(np.hstack(others)).f_test(self.terms[column], self.scores)

        while len(components := [column for column in chosen if self.space.mixed[column]]) > 1:
            weakest = max(components, key=p_value)
            if p_value(weakest) < self.level / self.space.width:
                break
            chosen = [column for column in chosen if column != weakest]
        return chosen

    def judge(self, columns: list[int]) -> None:
        """Test each factor, and each ingredient's presence and amount, with the other findings in the regression."""
        allowances = {column: self._all_but(column) for column in self.before if column in columns}
        self.findings.factors += [
            column
            for column, others in allowances.items()
            if others.f_test(self.terms[column], self.scores) < self.level / self.space.width
        ]
        level = self.level / len(self.ingredients)
        for index, (_, column, option) in enumerate(self.ingredients):
            held = self.held[:, index]
            if column not in columns or held.sum() < FEWEST:
                continue
            fit = allowances.get(column) or self._all_but(column)
            if (~held).sum() >= FEWEST and (sign := self._sign(fit, held.astype(float), np.ones_like(held), level)):
                self.findings.presence[index] = sign
            if option is None and held.sum() >= 2 * FEWEST:
                given = fit.plus(np.column_stack([held * 1.0, *(both for _, both in self.proven_pairs)]))
                if self._has_optimum(given, self.terms[column][:, 1], held, level):
                    self.findings.amount[index] = 0
                elif sign := self._sign(given, self.terms[column][:, 1], held, level):
                    self.findings.amount[index] = sign

    def _all_but(self, column: int) -> LeastSquares:
        """The regression on all the findings except this column.

        The amounts of a mixture determine each other, so of its weaker components only the presence is included.
        """
        if column not in self.before and not any(column in couple for couple, _ in self.proven_pairs):
            return self.fit
        order = list(self.before)
        mixed = self.space.mixed
        weaker = order[order.index(column) + 1 :] if column in order else []
        terms = [self.terms[other][:, :1] if mixed[other] and mixed[column] else self.terms[other] for other in weaker]
        terms += [both for couple, both in self.proven_pairs if column not in couple]
        stronger = self.before.get(column, self.alone)
        return stronger.plus(np.hstack(terms)) if terms else stronger

    def _has_optimum(self, fit: LeastSquares, amounts: Floats, held: Flags, level: float) -> bool:
        """Whether the results bend down, from a top that is well inside the range tried."""
        bend = fit.plus(amounts[:, None]).t_test(amounts**2, self.scores)
        if bend.p_value >= level or bend.value >= 0:
            return False
        top = fit.t_test(amounts, self.scores - bend.value * amounts**2).value / (-2 * bend.value)
        return bool(0.15 < (top - amounts[held].min()) / np.ptp(amounts[held]) < 0.85)

    def _sign(self, fit: LeastSquares, term: Floats, among: Flags, level: float) -> int:
        """In a mixture the allowance for others can reverse an effect, so the plain trend has to agree."""
        slope = fit.t_test(term, self.scores)
        plain = (term[among] - term[among].mean()) @ self.scores[among]
        return int(np.sign(plain)) if slope.p_value < level and slope.value * plain > 0 else 0

    def pair(self, columns: list[int]) -> None:
        """Add the significant two-ingredient interactions, strongest first."""
        held = self.held * np.isin([ingredient.column for ingredient in self.ingredients], columns) * 1.0
        both = held.T @ held
        only = both.diagonal()[:, None] - both
        cells = [both, only, only.T, len(held) - both - only - only.T]
        left = np.triu(np.minimum.reduce(cells) >= FEWEST, 1)
        level = self.level / max(left.sum(), 1)
        spread = np.sqrt(sum(1 / np.maximum(cell, 1) for cell in cells))
        for found in range(MOST_PAIRS + 1):
            # A quick two-by-two contrast picks the few pairs that are worth the full test.
            residuals = self.fit.residuals(self.scores)
            with_both = held.T @ (held * residuals[:, None])
            with_one = with_both.diagonal()[:, None] - with_both
            sums = [with_both, -with_one, -with_one.T, -with_both - with_one - with_one.T]
            contrast = sum(total / np.maximum(cell, 1) for total, cell in zip(sums, cells, strict=True))
            candidates = np.argwhere(left)[np.argsort(-np.abs(contrast / spread)[left], kind="stable")[:PAIRS_TESTED]]
            tested = sorted((self._synergy(*pair) for pair in candidates.tolist()), key=lambda p: p.synergy.p_value)
            if not tested or tested[0].synergy.p_value >= level or found == MOST_PAIRS:
                self.findings.pairs += [pair for pair in tested if pair.synergy is not NO_SLOPE]
                return
            first, second, synergy, _ = tested[0]
            self.findings.pairs.append(Pair(first, second, synergy, int(np.sign(synergy.value))))
            left[first, second] = False
            together = held[:, [first]] * held[:, [second]]
            self.proven_pairs.append(({self.ingredients[first].column, self.ingredients[second].column}, together))
            self.fit = self._apart(first, second).plus(together)

    def _apart(self, *pair: int) -> LeastSquares:
        """The regression with the main effects of these ingredients added."""
        ingredients = [(index, self.ingredients[index]) for index in pair]
        terms = [self.terms[i.column] if i.option is None else self.held[:, [n]] * 1.0 for n, i in ingredients]
        return self.fit.plus(np.hstack(terms))

    def _synergy(self, first: int, second: int) -> Pair:
        """The interaction. It depends on the scale, so the tests on the values and on their ranks must agree."""
        apart = self._apart(first, second)
        both = (self.held[:, first] & self.held[:, second]).astype(float)
        plain = apart.t_test(both, self.gains)
        ranked = apart.t_test(both, self.ranks)
        if plain is NO_SLOPE:
            return Pair(first, second, plain, 0)
        agreed = plain.value * ranked.value > 0 and ranked.p_value < AGREEMENT
        return Pair(first, second, plain._replace(p_value=plain.p_value if agreed else 1.0), 0)
