"""How long each view takes to work out from nothing, the model included, and what it says.

    python benchmarks/insight_views.py
    python benchmarks/insight_views.py DESIGN.xml RESULTS.csv

With no files it takes 200 results of the gold example. The table needs a column for each factor and response.
"""

import sys
import time
from collections.abc import Generator

import pandas as pd

from softcombi_gui.design.files import read_design
from softcombi_gui.experiments.frames import frame_recipes
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.views import best, checks, effects, elements, maps, progress, tradeoffs
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.rehearsal.play import play
from softcombi_gui.strategies.request import Request

VIEWS = {
    "Progress": lambda insight: progress.progress_view(insight.analysis()),
    "Advice": lambda insight: insight.analysis().outlook(24),
    "Best": lambda insight: best.best_view(insight.analysis()),
    "Elements": lambda insight: elements.elements_view(insight.analysis()),
    "What matters": lambda insight: effects.effects_view(insight.analysis()),
    "Maps": lambda insight: maps.maps_view(insight.analysis(), *drain(maps.usual_factors(insight.analysis()))),
    "Trade-offs": lambda insight: tradeoffs.trade_offs_view(insight.analysis()),
    "Outliers": checks.outliers_view,
}


def main() -> None:
    if len(sys.argv) == 3:
        design, table = read_design(sys.argv[1]), pd.read_csv(sys.argv[2])
        history = History.of(design, frame_recipes(design, table), table[design.response_names].to_numpy())
    else:
        history = drain(play(lab_for("gold"), Request(size=25), 8, seed=0))
    Insight(history.rows(slice(12))).best_recipe()  # loads the compiled kernels
    for name, work in VIEWS.items():
        start = time.perf_counter()
        view = work(Insight(history))
        view = drain(view) if isinstance(view, Generator) else view
        print(f"{name:13}{time.perf_counter() - start:5.2f} s  {' '.join(getattr(view, 'findings', [str(view)]))}")


if __name__ == "__main__":
    main()
