"""The ranking of a model search, while it runs and once it has ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from softcombi_gui.models.mlp.network import TRAINER_TITLES
from softcombi_gui.models.selection.assessment import Assessment
from softcombi_gui.models.selection.comparison import Comparison
from softcombi_gui.models.spec import ModelSpec


class Standing(NamedTuple):
    """One candidate's line in the leaderboard."""

    spec: ModelSpec
    error: float  # the test MSE as a share of the variance, averaged over the outputs and the splits
    splits: int  # 0 after a short trial only
    state: Literal["running", "finished", "stopped early", "diverged"] = "running"


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """Best first. Those that were stopped come after those that went further."""

    standings: Sequence[Standing]
    inputs: int
    outputs: int

    def topology(self, spec: ModelSpec) -> str:
        """The units in each layer of a perceptron, such as "5-4-3-1"."""
        return "-".join(map(str, (self.inputs, *spec.layers, self.outputs))) if spec.kind == "perceptron" else ""

    def frame(self, top: int | None = None) -> pd.DataFrame:
        """The `top` best, and after them the best of each other kind of model."""
        rows = []
        kinds = set()
        for rank, (spec, error, splits, state) in enumerate(self.standings, 1):
            if top is None or rank <= top or spec.kind not in kinds:
                network = (spec.activation, TRAINER_TITLES[spec.trainer]) if spec.kind == "perceptron" else ("", "")
                model = spec.title, self.topology(spec), *network, spec.configured().parameters
                rows.append((rank, None if state == "diverged" else error, *model, splits, state))
            kinds.add(spec.kind)
        columns = ["Rank", "Error", "Model", "Topology", "Activation", "Trainer", "Parameters", "Splits", "State"]
        return pd.DataFrame(rows, columns=columns).astype({"Error": float})


@dataclass(frozen=True, eq=False)
class SearchResult:
    """A winner's own score flatters it. `estimate` is from rows that took no part in choosing what predicted them."""

    leaderboard: Leaderboard
    estimate: Assessment
    comparison: Comparison | None = None  # of the winner with the automatic model; none for a plain sheet

    @property
    def best(self) -> ModelSpec:
        return self.leaderboard.standings[0].spec

    @property
    def best_perceptron(self) -> ModelSpec:
        """The winner itself, if no perceptron finished."""
        finished = (standing.spec for standing in self.leaderboard.standings if standing.state == "finished")
        return next((spec for spec in finished if spec.kind == "perceptron"), self.best)

    @property
    def ranking(self) -> pd.DataFrame:
        return self.leaderboard.frame()

    @property
    def winner(self) -> str:
        topology = self.leaderboard.topology(self.best)
        return f"Best of {len(self.leaderboard.standings)}: {self.best}{f' (topology {topology})' if topology else ''}."

    def __str__(self) -> str:
        errors = self.estimate.table[["Response", "RMSE", "MSE"]].itertuples(index=False)
        expected = "; ".join(f"{name} ±{rmse:.3g} (MSE {mse:.3g})" for name, rmse, mse in errors)
        return f"{self.winner} Expected error on new samples: {expected}. {self.comparison or ''}".strip()

    @property
    def beats_automatic(self) -> bool:
        """Whether the winner should take the automatic model's place."""
        return self.comparison is not None and self.comparison.is_better
