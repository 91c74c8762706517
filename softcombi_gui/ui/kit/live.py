"""Plots of a running search, and the playback that feeds them what it reports."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QTimer

from softcombi_gui.charts.marks import band_outline
from softcombi_gui.jobs import Progress
from softcombi_gui.search.steps import Picks, SearchStep
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.chart_items import band_item, faded, line_item
from softcombi_gui.ui.kit.plots import Plot
from softcombi_gui.ui.kit.widgets import tooltip

T = TypeVar("T")
Event: TypeAlias = SearchStep | Picks
Placed: TypeAlias = list[tuple[float, SearchStep]]  # steps, each with its x

FRAME_MS = 40
SLOWEST = 6.0  # events a second
HEAD_START = 0.5  # seconds for which a stretched playback leaves the interpreter to the search
MOST_POINTS = 300  # of a curve
MOST_MARKED = 60  # points of a curve that each get a dot
BAND = np.array([0.1, 0.9])  # quantiles of the population
GAP = math.nan, math.nan  # in a curve
MOST_SEARCHES = 3  # in sight at once
ACROSS = "Search step"  # the x axis; "generation" is kept for the lab's generations
COLOURS = dict.fromkeys(("GA", "DE", "Spread", "Draw"), theme.SERIES[2])
COLOURS |= dict.fromkeys(("SA", "Exchange"), theme.SERIES[3])
NAMES = {
    "GA": "GA average",
    "SA": "Annealer average",
    "DE": "Average",
    "Spread": "Cover",
    "Exchange": "Separation",
    "Draw": "Best so far",
}
FITNESS_TIP = (
    "What the search improves, step by step. A band holds the population but for its best and worst tenth. The average "
    "can fall where worse recipes are let in for the sake of variety, as the classic strategy and the annealer do."
)
PROMISE_TIP = (
    "A recipe's promise is how far the model expects it to beat the best result and the picks so far, allowing for "
    "doubt. Picks use some of that promise up, so each search starts anew. The line is the population's average, as a "
    "share of where that search ends."
)


class LivePlot(Plot):
    """A plot that a `LiveSearch` draws."""

    def draw(self, events: Sequence[Event], position: float) -> None:
        """Show the search as it was after `position` of its events, which may be part of the way to the next."""
        raise NotImplementedError


class StepPlot(LivePlot):
    """A live plot with the steps of the search along its x axis. It is drawn again only when there is a new one."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__(title, ACROSS, tip=tip)
        self.count_along()
        self.curves: dict[str, Any] = {}
        self._marks: dict[str, Any] = {}
        self._drawn = 0, 0

    def draw_steps(self, steps: list[SearchStep], count: int) -> None:
        """Show the first `count` steps. The rest are yet to be shown, and may set the scales."""
        raise NotImplementedError

    def clear(self) -> None:
        super().clear()
        self.curves = {}
        self._marks = {}
        self._drawn = 0, 0

    def draw(self, events: Sequence[Event], position: float) -> None:
        steps = _steps(events)
        count = len(_steps(events[: math.ceil(position)]))
        if count and (count, len(steps)) != self._drawn:
            self._drawn = count, len(steps)
            self.draw_steps(steps, count)

    def set_curves(self, points: dict[str, list[tuple[float, float]]], colours: dict[str, str]) -> None:
        """Draw these (x, y) points by the name of their curve, and nothing else. A NaN leaves a gap."""
        for name in points:
            if name not in self.curves:
                self.curves[name] = self.add(line_item([], [], colours[name], width=2.5), name)
                self._marks[name] = self.points([], [], colour=colours[name], size=6)
        for name, curve in self.curves.items():
            table = np.reshape(points.get(name, []), (-1, 2))
            curve.setData(*table.T, connect="finite")
            self._marks[name].setData(pos=table[np.isfinite(table[:, 1]) & (len(table) <= MOST_MARKED)])


class FitnessPlot(StepPlot):
    """What the search maximises: the population's average, and its best and spread if known.

    Searches stand side by side.
    """

    def __init__(self) -> None:
        super().__init__("Search", FITNESS_TIP)
        self._bands: list[Any] = []
        self._dividers: list[Any] = []

    def clear(self) -> None:
        super().clear()
        self._bands = []
        self._dividers = []
        self.item.getAxis("bottom").setTicks(None)

    def draw_steps(self, steps: list[SearchStep], count: int) -> None:
        searches = [list(rows) for _, rows in groupby(range(len(steps)), lambda row: steps[row].search)]
        current = next(number for number, rows in enumerate(searches) if rows[-1] >= count - 1)
        searches = searches[max(current + 1 - MOST_SEARCHES, 0) :][:MOST_SEARCHES]
        lines: dict[str, list[tuple[float, float]]] = {}
        bands = []
        for place, rows in enumerate(searches):
            # Several searches get a unit of the axis each; one alone is plotted against its own steps.
            numbers = _numbers([steps[row] for row in rows])
            across = np.linspace(place + 0.06, place + 0.94, len(rows)) if len(searches) > 1 else numbers
            scale = _scale(steps[rows[-1]])
            shown = [(x, steps[row]) for x, row in zip(across, rows, strict=True) if row < count]
            shown = _thinned(shown, len(rows) * len(searches) / MOST_POINTS)
            for searcher, part in _by_searcher(shown):
                lines.setdefault(NAMES[searcher], []).extend([*((x, scale * step.mean) for x, step in part), GAP])
                bands.append((COLOURS[searcher], _shading(part, scale)))
            if best := [(x, step.best) for x, step in shown if step.scores is not None]:
                count_of = steps[rows[0]].best_of
                lines.setdefault(f"Best {count_of} found" if count_of > 1 else "Best found", []).extend([*best, GAP])
        self.set_curves(lines, dict.fromkeys(lines, theme.GREY) | {NAMES[name]: COLOURS[name] for name in NAMES})
        self._set_bands(bands)
        self._set_axes([[steps[row] for row in rows] for rows in searches], steps[count - 1])
        fields = ("search", "searcher", "step", "best", "mean")
        self.set_data({field: [getattr(step, field) for step in steps[:count]] for field in fields})

    def _set_bands(self, bands: list[tuple[str, Any]]) -> None:
        while len(self._bands) < len(bands):
            self._bands.append(self.add(band_item([], [], [], theme.GREY, 0), ignore_bounds=True))
            self._bands[-1].setZValue(-1)
        for item, (colour, outline) in zip(self._bands, bands, strict=False):
            item.setData(*outline)
            item.setBrush(faded(colour, 0.16))
        for item in self._bands[len(bands) :]:
            item.setData([], [])

    def _set_axes(self, searches: list[list[SearchStep]], last: SearchStep) -> None:
        several = len(searches) > 1
        ticks = [(place + 0.5, steps[0].search) for place, steps in enumerate(searches)]
        self.item.getAxis("bottom").setTicks([ticks] if several else None)
        while len(self._dividers) < len(searches) - 1:
            self._dividers.append(pg.InfiniteLine(len(self._dividers) + 1, pen=faded(theme.GREY, 0.5)))
            self.item.addItem(self._dividers[-1])
        self.item.setXRange(
            *((0, len(searches)) if several else (0, _numbers(searches[0])[-1])), padding=0.03 * (not several)
        )
        if last.scores is None:
            highest = max(_scale(steps[-1]) * step.mean for steps in searches for step in steps)
            self.item.setYRange(0, 1.08 * highest or 1, padding=0)
        self.title.setToolTip(tooltip(PROMISE_TIP if last.is_relative else FITNESS_TIP))
        across = "Steps of each search" if several else ACROSS
        if last.best_of > 1 and any(after.mean < before.mean for before, after in pairwise(searches[0])):
            across += " (dips: worse recipes let in)"
        if (across, last.quantity) != self._labels:
            self.set_labels(across, last.quantity)


def _by_searcher(search: Placed) -> Iterator[tuple[str, Placed]]:
    """The parts of one search. A second searcher goes on from the last step of the first."""
    part: Placed = []
    for searcher, steps in groupby(search, lambda each: each[1].searcher):
        part = [*part[-1:], *steps]
        yield searcher, part


def _shading(part: Placed, scale: float) -> Any:
    """The outline of the population's band or, where the steps have no scores, of the area under the line."""
    edges = np.array([[0, step.mean] for _, step in part])
    for edge, (_, step) in zip(edges, part, strict=True):
        if step.scores is not None and len(scores := np.sort(step.scores[np.isfinite(step.scores)])):
            edge[:] = scores[(BAND * len(scores)).astype(int)]
    return band_outline(np.array([x for x, _ in part]), *(scale * edges.T))


def _numbers(search: list[SearchStep]) -> list[int]:
    """The steps' own numbers, or a running count where a searcher was started again."""
    numbers = [step.step for step in search]
    return numbers if numbers == sorted(numbers) else list(range(1, len(search) + 1))


def _scale(last: SearchStep) -> float:
    """What the figures of the search that ends with this step are multiplied by."""
    return 100 / (last.mean or 1) if last.is_relative else 1


class DiversityPlot(StepPlot):
    """The population's diversity at each step."""

    def __init__(self) -> None:
        super().__init__("Diversity", "How much the population's recipes differ from each other.")

    def draw_steps(self, steps: list[SearchStep], count: int) -> None:
        points = []
        shown = _thinned(list(enumerate(steps[:count], 1)), count / MOST_POINTS)
        for _, search in groupby(shown, lambda each: each[1].search):
            points += [*((float(number), step.diversity) for number, step in search), GAP]
        self.set_curves({"Diversity": points}, {"Diversity": theme.GREY})


class AnnealerPlot(StepPlot):
    """The temperature and the acceptance rate of simulated annealing. It is hidden until an annealer reports."""

    def __init__(self) -> None:
        tip = "The hotter it is, the more moves to a worse recipe are accepted. Both are shares of their greatest."
        super().__init__("Annealer", tip)

    def clear(self) -> None:
        super().clear()
        self.hide()

    def draw_steps(self, steps: list[SearchStep], count: int) -> None:
        if not (hottest := max(step.temperature or 0 for step in steps)):
            return
        self.show()
        shown = _thinned([(float(number), step) for number, step in enumerate(steps[:count], 1)], count / MOST_POINTS)
        points = {
            "Temperature": [(x, (step.temperature or math.nan) / hottest) for x, step in shown],
            "Acceptance": [(x, math.nan if step.acceptance is None else step.acceptance) for x, step in shown],
        }
        self.set_curves(points, {"Temperature": theme.SERIES[4], "Acceptance": theme.SERIES[2]})


def _steps(events: Sequence[Event]) -> list[SearchStep]:
    return [event for event in events if isinstance(event, SearchStep)]


def _thinned(items: list[T], stride: float) -> list[T]:
    """One in every `stride`, and the last."""
    return items[:-1][:: math.ceil(stride)] + items[-1:]


class LiveSearch(QObject):
    """Collects what a job reports, and plays it on the plots. Pass `watch` as the job's `on_progress`.

    A search is often over too soon to be followed, so its playback is stretched to about `seconds`. Nothing waits for
    the playback. At 0 the plots keep up with the search.
    """

    def __init__(self, parent: QObject, *plots: LivePlot) -> None:
        super().__init__(parent)
        self.seconds = 0.0
        self.events: list[Event] = []
        self.steps: list[SearchStep] = []
        self.position = 0.0  # how many of the events have been shown
        self._plots = list(plots)
        self._last_frame = 0.0
        self._held_until = 0.0
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._advance)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def add(self, plot: LivePlot) -> None:
        self._plots.append(plot)

    def clear(self) -> None:
        self._timer.stop()
        self.events = []
        self.steps = []
        self.position = 0.0
        for plot in self._plots:
            plot.clear()

    def watch(self, progress: Progress) -> None:
        if isinstance(progress.detail, SearchStep):
            self.steps.append(progress.detail)
        if isinstance(progress.detail, SearchStep | Picks):
            if self.seconds and not self.events:
                self._held_until = time.perf_counter() + HEAD_START
            self.events.append(progress.detail)
            self._play()

    def release(self) -> None:
        """The job is over, so there is no need to hold the playback back."""
        self._held_until = 0.0

    def replay(self) -> None:
        self.position = 0.0
        self._play()

    def seek(self, position: float) -> None:
        """Stop the playback after so many events."""
        self._timer.stop()
        self._show(position)

    def _play(self) -> None:
        if not self.playing:
            self._last_frame = time.perf_counter()
            self._timer.start()

    def _advance(self) -> None:
        elapsed = time.perf_counter() - self._last_frame
        self._last_frame += elapsed
        if self._last_frame < self._held_until:
            return
        rate = max(len(self.events) / self.seconds, SLOWEST) if self.seconds else math.inf
        self._show(self.position + rate * max(elapsed, FRAME_MS / 1000))
        if self.position == len(self.events):
            self._timer.stop()

    def _show(self, position: float) -> None:
        self.position = min(position, len(self.events))
        for plot in self._plots:
            plot.draw(self.events, self.position)
