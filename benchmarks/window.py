"""How quickly the window starts, and how steadily it answers while it works.

    xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.window [PART ...]

The parts are start, cold, jobs, cancel, table and editor. The table has 12,708 made-up results.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from tests.ui.user import newcomer, pause

ROWS = 12_708
# Runs a program until its first window has been painted.
UNTIL_PAINTED = """
import os, sys
from PySide6.QtWidgets import QApplication
def painted(*_):
    window = next(each for each in QApplication.topLevelWidgets() if each.isVisible())
    while not window.windowHandle().isExposed():
        QApplication.processEvents()
    window.repaint()
    os._exit(0)
QApplication.exec = painted
"""
BARE = "import pyqtgraph; app = QApplication([]); w = pyqtgraph.PlotWidget(); w.resize(1360, 820); w.show(); app.exec()"
OURS = """
from pathlib import Path
import platformdirs
from PySide6.QtCore import QSettings
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder := sys.argv.pop())
platformdirs.user_data_path = lambda *_, **__: Path(folder)
from softcombi_gui.__main__ import main
main()
"""


@contextmanager
def gaps(title):
    """Print the longest that the event loop kept a 1 ms timer waiting."""
    ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    pause(150)
    timer.stop()
    waits = [1000 * (after - before) for before, after in pairwise(ticks)]
    late = sum(wait > 50 for wait in waits)
    print(f"{title}: longest gap {max(waits):.0f} ms, {late} over 50 ms, in {ticks[-1] - ticks[0]:.1f} s")


def timed(title, user, steps):
    """Print the time from each step to its repainted window."""
    times = []
    for step in steps:
        began = time.perf_counter()
        step()
        user.window.repaint()
        times.append(1000 * (time.perf_counter() - began))
        pause(1)
    print(f"{title}: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


def scrolled(title, user, view):
    bar = view.verticalScrollBar()
    timed(title, user, [lambda at=at: bar.setValue(bar.maximum() * at // 50) for at in range(1, 51)])


def start(folder):
    def seconds(program):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", UNTIL_PAINTED + program, str(folder)], check=True)
        return time.perf_counter() - began

    bare, ours = map(statistics.median, zip(*((seconds(BARE), seconds(OURS)) for _ in range(9)), strict=True))
    print(f"Window visible: {ours:.2f} s; a bare PySide6 and pyqtgraph window: {bare:.2f} s; ratio {ours / bare:.2f}")


def cold(user):
    with gaps("First start, loading the libraries"):
        user.click("Propane to propene", settle=False)
        user.waitUntil(lambda: user.session.campaign)
    with gaps("First start, building the Optimise panel"):
        user.waitUntil(lambda: user.button("Auto-play"))
    with gaps("First start, auto-play while the kernels compile"):
        user.click("Auto-play", settle=False)
        user.waitUntil(lambda: not user.page.controller.generations_to_play and user.session.idle)


def jobs(user):
    user.go("Home")
    user.click("Gold catalyst")
    with gaps("Auto-play of ten generations"):
        user.click("Auto-play")
        user.waitUntil(lambda: not user.page.controller.generations_to_play)
    for strategy in ("Guided", "Classic"):
        user.page.settings.strategy.setCurrentText(strategy)
        user.page.settings.count.setValue(96)
        pause(100)
        with gaps(f"{strategy} proposal of 96 from 240 results"):
            user.click("Propose")
        user.click("Discard")
    for page in ("Design", "Experiments", "Model", "Insight"):
        with gaps(f"Building the {page} panel"):
            user.go(page)
    builder = user.go("Model").show_tab("Build")
    for kind in ("perceptron", "automatic"):
        builder.form.set_values({"kind": kind})
        pause(100)
        with gaps(f"Training the {kind} model"):
            user.click("Train and test")
    user.page.show_tab("Search")
    pause(100)
    with gaps("Model search"):
        user.click("Search")


def cancel(user):
    user.go("Home")
    user.window.welcome.tiles["ridges"].click()
    user.click("Propose")
    user.click("Accept and run in the virtual lab")
    panel, acknowledged, stopped = user.page, [], []
    panel.settings.count.setValue(96)
    panel.settings.forms["guided"].rest.set_values({"population": 2000, "steps": 500})
    for delay in range(0, 600, 30):
        user.click("Propose", settle=False)
        user.waitUntil(lambda: panel.results.live.steps)
        pause(delay)
        search, began = panel.controller.search, time.perf_counter()
        panel.cancel.click()
        assert user.button("Propose")
        acknowledged.append(time.perf_counter() - began)
        search.stopped.wait()
        stopped.append(time.perf_counter() - began)
    print(f"Cancel, worst of 20: shown in {1000 * max(acknowledged):.0f} ms, stopped in {1000 * max(stopped):.0f} ms")


def table(user, folder):
    import numpy as np

    from softcombi_gui import Campaign
    from softcombi_gui.design.space import compile_design
    from softcombi_gui.experiments.changes import Additions, Changes
    from softcombi_gui.rehearsal.labs import lab_for
    from softcombi_gui.search.moves import sample

    lab, rng = lab_for("gold"), np.random.default_rng(0)
    campaign = Campaign.create(folder / "large.softcombi", lab.design, seed=0)
    recipes = sample(compile_design(lab.design), ROWS, rng)
    campaign.apply(Changes(additions=Additions(recipes, lab.measure(recipes, rng))))
    began = time.perf_counter()
    user.open(campaign.path)
    panel = user.page
    print(f"Opening {len(user.session.history):,} experiments: {time.perf_counter() - began:.2f} s")
    scrolled("Scrolling them, while outliers are looked for", user, panel.table)
    user.settle()
    columns = range(len(panel.table.table.headers))
    timed("Sorting", user, [lambda at=at: panel.table.sortByColumn(at, Qt.SortOrder.DescendingOrder) for at in columns])
    timed("Filtering", user, [lambda text=text: panel.filters.search.setText(text) for text in ("a", "al", "g0-1", "")])
    timed("Selecting all", user, [panel.table.selectAll, panel.table.clearSelection])
    user.click_cell(0, panel.table.table.headers[3])
    with gaps("Typing five results"):
        user.type_down(*"12345")
    user.go("Optimise")
    pause(100)
    with gaps("Proposing from them"):
        user.click("Propose")


def editor(user):
    from tests.ui.editor.driving import MAX, Driver

    user.choose("New campaign")
    driver = Driver(user, user.page)
    driver.add("compound", "Metals")
    rows = "".join(f"Element {number}\t0\t{20 + number % 50}\t0.5\n" for number in range(300))
    timed("Pasting 300 elements into the editor", user, [lambda: driver.paste(rows)])
    driver.checked()
    scrolled("Scrolling them", user, driver.tree)
    with gaps("Editing ten of them"):
        for number in range(10):
            driver.set(f"Element {number}", MAX, "15")
            driver.checked()


def main():
    parts = ["start", "cold", "jobs", "cancel", "table", "editor"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "start" in arguments.parts:
            start(folder)
        if "cold" in arguments.parts:
            os.environ["SOFTCOMBI_CACHE"] = str(folder / "kernels")
        with newcomer(folder) as (user, _):
            runs = {"cold": cold, "jobs": jobs, "cancel": cancel, "editor": editor}
            runs["table"] = lambda user: table(user, folder)
            for part in (part for part in parts[1:] if part in arguments.parts):
                if part != "cold":
                    user.settle()
                runs[part](user)


if __name__ == "__main__":
    main()
