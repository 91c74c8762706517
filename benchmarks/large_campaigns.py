"""The time and memory that a proposal of 48 takes as a campaign grows. Each size runs in a process of its own.

python -m benchmarks.large_campaigns [TABLES]

TABLES is the folder of `benchmarks.tables`.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.comparison.real import methane_results
from benchmarks.landscapes import elements, lab_of
from softcombi_gui import Campaign
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.search.moves import sample


def results(tables, count):
    rng = np.random.default_rng(0)
    if tables:
        design, rows = methane_results(Path(tables))
        return design, rows.sample(count, random_state=rng)
    effects = rng.normal(0, 1, (2, 60))
    sixty = elements((f"M{n}" for n in range(60)), 1, 60, 0.5)
    body = f'<compound name="Mix" select-min="3" select="5">{sixty}</compound>'
    lab = lab_of(body, lambda x: 10 * np.exp(np.sqrt(x / 100) @ effects[0] / 2 - (x / 100 @ effects[1]) ** 2))
    recipes = sample(compile_design(lab.design), count, rng)
    return lab.design, recipe_frame(lab.design, recipes).assign(Yield=lab.measure(recipes, rng)[:, 0])


def measure(tables, count):
    design, frame = results(tables, count)
    with tempfile.TemporaryDirectory() as folder:
        campaign = Campaign.create(Path(folder, "large.softcombi"), design, seed=0)
        campaign.record(frame)
        began = time.perf_counter()
        campaign.propose(48)
        seconds = time.perf_counter() - began
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts kilobytes


if __name__ == "__main__":
    cases = [(table, count) for table in sys.argv[1:] for count in (1_000, 10_000)]
    for table, count in cases + [(None, count) for count in (500, 5_000, 50_000)]:
        with ProcessPoolExecutor(1) as process:
            seconds, megabytes = process.submit(measure, table, count).result()
        print(
            f"{'methane table' if table else '60 elements':14}{count:8,} results {seconds:6.2f} s {megabytes:6.0f} MB",
            flush=True,
        )
