"""The results of a rehearsal: a best-so-far curve for each plan, a summary table, and advice in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from softcombi_gui.arrays import Floats
from softcombi_gui.wording import counted

TARGET_PERCENT = 90  # of the gap between a typical recipe and the best known
# Headers of the summary.
_GAP_CLOSED = "Way to the best (%)"
_EXPERIMENTS = f"Experiments to {TARGET_PERCENT}%"
_GENERATIONS = f"Generations to {TARGET_PERCENT}%"


class Plan(NamedTuple):
    """One of the alternatives that a rehearsal compares: a strategy and a generation size."""

    strategy: str
    size: int

    def __str__(self) -> str:
        return "Random" if self.strategy == "random" else f"{self.strategy.capitalize()}, {self.size} at a time"


@dataclass(frozen=True, eq=False)
class Standings:
    """What `rehearse` returns. `runs` has, for each plan and campaign, the best `quantity` after each experiment."""

    runs: Mapping[Plan, Sequence[Floats]]
    quantity: str
    sign: int  # 1 where more is better
    typical: float
    searched: float  # the best that a long search of the lab found
    remarks: tuple[str, ...] = ()

    @cached_property
    def best(self) -> float:
        """The best value known, from the search of the lab or from any campaign."""
        ends = [run[-1] for runs in self.runs.values() for run in runs if len(run)]
        return float(self.sign * np.fmax.reduce(self.sign * np.array([self.searched, *ends])))

    @cached_property
    def by_plan(self) -> dict[Plan, pd.DataFrame]:
        """After each generation: the median campaign, the unluckiest and the luckiest."""
        return {plan: self._curve(plan) for plan in self.runs}

    def _curve(self, plan: Plan) -> pd.DataFrame:
        count = min(map(len, self.runs[plan]))
        ends = np.minimum(np.arange(plan.size, count + plan.size, plan.size), count)
        # A campaign that has found nothing useful yet counts as the worst, and not as missing.
        gains = np.fmax([self.sign * run[ends - 1] for run in self.runs[plan]], -np.inf)
        parts = {"Median": np.median(gains, axis=0), "Unluckiest": gains.min(axis=0), "Luckiest": gains.max(axis=0)}
        values = {name: np.where(np.isfinite(part), self.sign * part, np.nan) for name, part in parts.items()}
        about = {"Strategy": plan.strategy, "Size": plan.size, "Generation": np.arange(len(ends)) + 1}
        return pd.DataFrame({**about, "Experiments": ends, **values})

    @property
    def curves(self) -> pd.DataFrame:
        """`by_plan` as one table."""
        return pd.concat(self.by_plan.values(), ignore_index=True)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each plan. The last two columns are blank where its median campaign never got that far."""
        rows = []
        for plan, curve in self.by_plan.items():
            closed = self._gap_closed(curve["Median"].to_numpy())
            last = curve.iloc[-1]
            reached = curve.loc[closed >= TARGET_PERCENT, ["Experiments", "Generation"]].min()
            ends = (float(f"{last[name]:.4g}") for name in ("Median", "Unluckiest"))
            rows.append((str(plan), *ends, round(closed[-1], 1), *reached))
        table = pd.DataFrame(
            rows, columns=["Plan", "Best found", "If unlucky", _GAP_CLOSED, _EXPERIMENTS, _GENERATIONS]
        )
        return table.astype({_EXPERIMENTS: "Int64", _GENERATIONS: "Int64"})

    @property
    def advice(self) -> str:
        """Which plan is best, with a caveat unless a one-sided Mann-Whitney U test at 5% confirms its lead."""
        table = self.summary.sort_values(
            [_EXPERIMENTS, _GENERATIONS, _GAP_CLOSED], ascending=[True, True, False], kind="stable"
        )
        leader = table.iloc[0]
        quickest = table.sort_values(_GENERATIONS, kind="stable").iloc[0]
        if np.isnan(leader["Best found"]):
            return "Most campaigns found no recipe that works and meets the limits: try more experiments."
        if pd.isna(leader[_EXPERIMENTS]):
            text = f"{leader['Plan']} gets furthest, {leader[_GAP_CLOSED]:.0f}% of the way to the best."
        else:
            text = f"{leader['Plan']} gets {TARGET_PERCENT}% of the way to the best"
            text += f" on the fewest experiments: {_cost(leader)}."
            if quickest[_GENERATIONS] < leader[_GENERATIONS]:
                text += f" {quickest['Plan']} is quicker: {_cost(quickest)}."
        first, second = (list(self.runs)[row] for row in table.index[:2])
        if (
            mannwhitneyu(self._campaign_scores(first), self._campaign_scores(second), alternative="greater").pvalue
            > 0.05
        ):
            text += f" The lead over '{second}' may be luck: more campaigns would tell."
        return text

    @property
    def scale(self) -> str:
        """A caption: what the numbers measure, with the typical and the best value."""
        campaigns = counted(len(next(iter(self.runs.values()))), "campaign")
        best = "none that was tried meets the limits" if np.isnan(self.best) else f"the best known {self.best:.4g}"
        return f"{self.quantity}, as the median of {campaigns}. A typical recipe gives {self.typical:.4g}, and {best}."

    def _campaign_scores(self, plan: Plan) -> list[float]:
        """A score to rank each campaign by: how soon it reached the target, or else how near it came."""
        ends = self.by_plan[plan]["Experiments"].to_numpy()
        closed_by_run = (np.nan_to_num(self._gap_closed(run[ends - 1])) for run in self.runs[plan])
        scores = []
        for closed in closed_by_run:
            if closed[-1] >= TARGET_PERCENT:
                scores.append(TARGET_PERCENT + 1 / ends[np.argmax(closed >= TARGET_PERCENT)])
            else:
                scores.append(closed[-1])
        return scores

    def _gap_closed(self, values: Floats) -> Floats:
        """The percentage of the gap from a typical recipe to the best known that each value has closed."""
        # Limits can leave the best useful recipe below the typical one; then only reaching it counts.
        span = max(self.sign * (self.best - self.typical), 1e-12)
        return np.asarray(np.clip(100 - 100 * self.sign * (self.best - values) / span, 0, 100))


def _cost(row: pd.Series) -> str:
    return f"{row[_EXPERIMENTS]:,} in {counted(row[_GENERATIONS], 'generation')}"
