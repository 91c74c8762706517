"""How long each feature takes through Python, the command line and the window, at its usual size and at ten times that.

    python -m benchmarks.features [NAME ...] [--cpu] [--scales 1 10] [--routes python command window]

A NAME is any part of a feature's name. The figures are seconds. Every one is for a fresh copy of the files and empty
caches, in a process that has loaded its libraries and kernels. In Python and on the command line it includes opening
the campaign. In the window, which is offscreen, it runs from the click until the result is shown, and "Gap" is the
longest that the window did not answer, in milliseconds.
"""

import argparse
import os
import tempfile
import warnings
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # offscreen, Qt warns at every resize
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the window sets it, which must be before NumPy is loaded

from benchmarks.features.catalogue import features
from benchmarks.features.timing import ROUTES, Stopwatch, Timing
from tests.ui.user import newcomer

HEADINGS = {"python": "Python", "command": "Command", "window": "Window"}


def cell(timings: list[Timing | None], field: str, pattern: str) -> str:
    return " / ".join(format(getattr(timing, field), pattern) for timing in timings if timing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", default=[""])
    parser.add_argument("--cpu", action="store_true", help="processor time of this process, for a busy machine")
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10])
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=ROUTES)
    given = parser.parse_args()
    scaled = {scale: features(scale) for scale in given.scales}
    warnings.simplefilter("ignore")
    headings = ["Feature", "Usual size", *(HEADINGS[route] for route in given.routes)]
    headings += ["Gap"] * ("window" in given.routes)
    print("| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")
    with tempfile.TemporaryDirectory() as folder, newcomer(Path(folder)) as (user, answers):
        stopwatch = Stopwatch(Path(folder), user, answers)
        for place, feature in enumerate(features(1)):
            if not any(name.lower() in feature.name.lower() for name in given.names):
                continue
            found = {
                route: [stopwatch.time(scaled[scale][place], route, scale) for scale in scaled]
                for route in given.routes
            }
            cells = [cell(timings, "cpu" if given.cpu else "wall", ".2f") for timings in found.values()]
            cells += [cell(found["window"], "gap", ".0f")] if "window" in found else []
            print("| " + " | ".join([feature.name, feature.size, *cells]) + " |", flush=True)


if __name__ == "__main__":
    main()
