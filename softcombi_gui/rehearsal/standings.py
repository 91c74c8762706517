"""What a rehearsal has shown: a curve for each plan, a table, and advice in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from softcombi_gui.arrays import Floats
from softcombi_gui.wording import counted

NEAR = 90  # per cent of the way from a typical recipe to the best known
_WAY = "Way to the best (%)"
_NEEDED = f"Experiments to {NEAR}%"
_ROUNDS = f"Generations to {NEAR}%"


class Plan(NamedTuple):
    strategy: str
    size: int

    def __str__(self) -> str:
        return "Random" if self.strategy == "random" else f"{self.strategy.capitalize()}, {self.size} at a time"


@dataclass(frozen=True, eq=False)
class Standings:
    """`runs` has, for each plan and campaign, the best so far after each experiment, as `quantity`."""

    runs: Mapping[Plan, Sequence[Floats]]
    quantity: str
    sign: int  # 1 where more is better
    typical: float
    searched: float  # the best that a long search of the lab found
    remarks: tuple[str, ...] = ()

    @cached_property
    def best(self) -> float:
        """The best known."""
        ends = [run[-1] for runs in self.runs.values() for run in runs if len(run)]
        return float(self.sign * np.fmax.reduce(self.sign * np.array([self.searched, *ends])))

    @cached_property
    def by_plan(self) -> dict[Plan, pd.DataFrame]:
        """After each generation: the median campaign, the unluckiest and the luckiest."""
        return {plan: self._curve(plan) for plan in self.runs}

    def _curve(self, plan: Plan) -> pd.DataFrame:
        count = min(map(len, self.runs[plan]))
        ends = np.minimum(np.arange(plan.size, count + plan.size, plan.size), count)
        # A campaign that has found nothing useful yet is the worst, and not a gap.
        gains = np.fmax([self.sign * run[ends - 1] for run in self.runs[plan]], -np.inf)
        parts = {"Median": np.median(gains, axis=0), "Unluckiest": gains.min(axis=0), "Luckiest": gains.max(axis=0)}
        values = {name: np.where(np.isfinite(part), self.sign * part, np.nan) for name, part in parts.items()}
        about = {"Strategy": plan.strategy, "Size": plan.size, "Generation": np.arange(len(ends)) + 1}
        return pd.DataFrame({**about, "Experiments": ends, **values})

    @property
    def curves(self) -> pd.DataFrame:
        return pd.concat(self.by_plan.values(), ignore_index=True)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each plan. The last two columns are blank where its median campaign never got that far."""
        rows = []
        for plan, curve in self.by_plan.items():
            way = self._way(curve["Median"].to_numpy())
            last = curve.iloc[-1]
            reached = curve.loc[way >= NEAR, ["Experiments", "Generation"]].min()
            ends = (float(f"{last[name]:.4g}") for name in ("Median", "Unluckiest"))
            rows.append((str(plan), *ends, round(way[-1], 1), *reached))
        table = pd.DataFrame(rows, columns=["Plan", "Best found", "If unlucky", _WAY, _NEEDED, _ROUNDS])
        return table.astype({_NEEDED: "Int64", _ROUNDS: "Int64"})

    @property
    def advice(self) -> str:
        table = self.summary.sort_values([_NEEDED, _ROUNDS, _WAY], ascending=[True, True, False], kind="stable")
        leader = table.iloc[0]
        quickest = table.sort_values(_ROUNDS, kind="stable").iloc[0]
        if np.isnan(leader["Best found"]):
            return "Most campaigns found no recipe that works and meets the limits: try more experiments."
        if pd.isna(leader[_NEEDED]):
            text = f"{leader['Plan']} gets furthest, {leader[_WAY]:.0f}% of the way to the best."
        else:
            text = f"{leader['Plan']} gets {NEAR}% of the way to the best on the fewest experiments: {_cost(leader)}."
            if quickest[_ROUNDS] < leader[_ROUNDS]:
                text += f" {quickest['Plan']} is quicker: {_cost(quickest)}."
        first, second = (list(self.runs)[row] for row in table.index[:2])
        if mannwhitneyu(self._merits(first), self._merits(second), alternative="greater").pvalue > 0.05:
            text += f" The lead over '{second}' may be luck: more campaigns would tell."
        return text

    @property
    def scale(self) -> str:
        campaigns = counted(len(next(iter(self.runs.values()))), "campaign")
        best = "none that was tried meets the limits" if np.isnan(self.best) else f"the best known {self.best:.4g}"
        return f"{self.quantity}, as the median of {campaigns}. A typical recipe gives {self.typical:.4g}, and {best}."

    def _merits(self, plan: Plan) -> list[float]:
        """A number for each campaign: the sooner it got near the better, and else the nearer the better."""
        ends = self.by_plan[plan]["Experiments"].to_numpy()
        ways = (np.nan_to_num(self._way(run[ends - 1])) for run in self.runs[plan])
        return [NEAR + 1 / ends[np.argmax(way >= NEAR)] if way[-1] >= NEAR else way[-1] for way in ways]

    def _way(self, values: Floats) -> Floats:
        # Limits can leave the best useful recipe below the typical one; then only reaching it counts.
        span = max(self.sign * (self.best - self.typical), 1e-12)
        return np.asarray(np.clip(100 - 100 * self.sign * (self.best - values) / span, 0, 100))


def _cost(row: pd.Series) -> str:
    return f"{row[_NEEDED]:,} in {counted(row[_ROUNDS], 'generation')}"
