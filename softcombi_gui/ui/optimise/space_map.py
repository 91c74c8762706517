"""The map of the design: the measured recipes, the population as it moves, and each pick as it is made."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from softcombi_gui.arrays import Floats
from softcombi_gui.search.steps import Picks, SearchStep
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.chart_items import faded
from softcombi_gui.ui.kit.live import COLOURS, Event, LivePlot, LiveSearch
from softcombi_gui.ui.kit.widgets import tool_button
from softcombi_gui.ui.optimise.projection import Backdrop
from softcombi_gui.wording import counted

TIP = (
    "The design, flattened along the two directions in which its recipes differ most. Alike recipes lie close "
    "together. The better a result, the larger its blue dot; the star is the best so far. The shaded area holds all "
    "that the search has seen."
)
DOING = {"GA": "breeding", "SA": "annealing"}
GRADES = 6  # of the measured dots' size and strength
_ANGLES = np.linspace(0, 2 * np.pi, 90)
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


class SpaceMap(LivePlot):
    """Draws events whose recipes are map coordinates (`projection.py`). It is hidden until it has a `Backdrop`."""

    def __init__(self) -> None:
        super().__init__("Recipes", tip=TIP)
        for side in ("left", "bottom"):
            self.item.getAxis(side).setTicks([])
            self.item.getAxis(side).setStyle(showValues=False)
        self.legend.setColumnCount(3)
        self.replay = tool_button("restore", "Watch the search again")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Step of the search")
        self.slider.setFixedWidth(90)
        self.header.insertWidget(1, self.slider)
        self.header.insertWidget(2, self.replay)
        self._outline = np.empty((0, 2))
        self._outlined = 0  # events that the outline holds
        self.hide()

    def control(self, live: LiveSearch) -> None:
        """Be drawn by `live`, and let the user replay it and step through it."""
        live.add(self)
        self.replay.clicked.connect(live.replay)
        self.slider.valueChanged.connect(live.seek)

    def clear(self) -> None:
        super().clear()
        self._outline = np.empty((0, 2))
        self._outlined = 0

    def set_backdrop(self, backdrop: Backdrop) -> None:
        self.clear()
        self.set_labels(*backdrop.labels)
        edge = faded(theme.GREY, 0.35)
        self._region = self.add(pg.PlotCurveItem(pen=edge, fillLevel="enclosed", brush=faded(theme.GREY, 0.08)))
        self._add_measured(backdrop.measured)
        self.population = self.points([], [], "Searching", COLOURS["GA"], size=5)
        self._trails = self.add(pg.PlotCurveItem(connect="pairs"))
        ring = pg.mkPen(theme.PREDICTED, width=2)
        self.picks = self.add(pg.ScatterPlotItem(size=10, pen=ring, brush=faded(theme.PREDICTED, 0.3)), "Picked")
        self._flash = self.add(pg.ScatterPlotItem(pen=ring, brush=None))
        self._widen(np.vstack([backdrop.random, backdrop.measured]))
        self.show()

    def draw(self, events: Sequence[Event], position: float) -> None:
        if not len(self._outline) or not events:
            return
        if unseen := [points for event in events[self._outlined :] if (points := _points(event)) is not None]:
            self._widen(np.vstack(unseen))
        self._outlined = len(events)
        shown = events[: max(math.ceil(position), 1)]
        part = min(position - len(shown) + 1, 1)  # how far the last of them has got
        self._draw_population([event for event in shown if isinstance(event, SearchStep)], shown[-1], part)
        picks = _picked(shown)
        self.picks.setData(pos=picks)
        flashing = isinstance(shown[-1], Picks) and len(shown[-1].recipes) == 1 and part < 1
        self._flash.setData(pos=picks[-1:] if flashing else picks[:0], size=round(34 - 24 * part))
        self.set_title(_narration(shown[-1], len(picks)), TIP)
        with QSignalBlocker(self.slider):
            self.slider.setRange(1, len(events))
            self.slider.setValue(len(shown))

    def _add_measured(self, points: Floats) -> None:
        if not len(points):
            return
        grades = np.rint((GRADES - 1) * np.linspace(1, 0, len(points)) ** 2).astype(int)[::-1]
        brushes = [pg.mkBrush(faded(theme.MEASURED, 0.3 + 0.6 * grade / (GRADES - 1))) for grade in range(GRADES)]
        self.measured = self.points([], [], "Measured")
        self.measured.setData(pos=points[::-1], size=5 + grades, brush=[brushes[grade] for grade in grades])
        star = pg.ScatterPlotItem(pos=points[:1], symbol="star", size=20, pen="w", brush=theme.MEASURED)
        self.add(star).setZValue(1)

    def _draw_population(self, steps: list[SearchStep], last: Event, part: float) -> None:
        """Each individual glides from where it was a step before, and leaves a trail."""
        if not steps or (now := steps[-1].population) is None:
            return
        before = steps[-2].population if len(steps) > 1 and steps[-2].search == steps[-1].search else None
        if before is None or before.shape != now.shape or last is not steps[-1] or last.searcher == "Spread":
            before = now
        here = before + part * (now - before)
        colour = COLOURS[steps[-1].searcher]
        self.population.setData(pos=here)
        self.population.setBrush(faded(colour, 0.75))
        self._trails.setData(*np.stack([before, here], axis=1).reshape(-1, 2).T, connect="pairs")
        self._trails.setPen(faded(colour, 0.25))
        self.legend.update()

    def _widen(self, points: Floats) -> None:
        """Make the shaded area, a convex hull, hold these points too."""
        points = np.vstack([self._outline, points])
        self._outline = points[(points @ _DIRECTIONS).argmax(axis=0)]
        self._region.setData(*self._outline.T)


def _points(event: Event) -> Floats | None:
    return event.recipes if isinstance(event, Picks) else event.population


def _picked(events: Sequence[Event]) -> Floats:
    points: list[Floats] = []
    for event in events:
        if isinstance(event, Picks):
            points[event.place :] = event.recipes
    return np.reshape(points, (-1, 2))


def _narration(event: Event, picked: int) -> str:
    if isinstance(event, Picks) or event.searcher == "Spread":
        return f"{counted(picked, 'recipe')} picked"
    return ": ".join(filter(None, (event.search, DOING.get(event.searcher)))).capitalize()
