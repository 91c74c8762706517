"""The tabs that show a view, each with its own controls."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker

from softcombi_gui.charts.chart import Chart
from softcombi_gui.design.space import compile_design
from softcombi_gui.insight.adjustable import adjustables_of
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.maps import mixtures
from softcombi_gui.insight.outlook import CANDIDATES, Outlook
from softcombi_gui.insight.tradeoffs import competing_aims
from softcombi_gui.insight.views.best import best_view
from softcombi_gui.insight.views.checks import outliers_view, reasons_view
from softcombi_gui.insight.views.effects import CURVES, effects_view
from softcombi_gui.insight.views.elements import elements_view
from softcombi_gui.insight.views.maps import maps_view, usual_factors
from softcombi_gui.insight.views.progress import progress_view
from softcombi_gui.insight.views.tradeoffs import trade_offs_view
from softcombi_gui.insight.views.view import View
from softcombi_gui.jobs import Job
from softcombi_gui.ui.insight.page import Task
from softcombi_gui.ui.insight.pickers import Pickers
from softcombi_gui.ui.insight.viewing import ViewPage
from softcombi_gui.ui.kit.spin_boxes import CountBox
from softcombi_gui.ui.kit.widgets import STRETCH, button, drop_down, label, row, tooltip
from softcombi_gui.ui.runtime.session import Session


class ProgressPage(ViewPage):
    """The results by generation, and the advice. The plots need no model, so they do not wait for it."""

    needs_model = tables_open = False

    def __init__(self, session: Session) -> None:
        self.size_box = CountBox(minimum=1, maximum=CANDIDATES)
        self.size_box.setKeyboardTracking(False)
        self.size_box.setToolTip(tooltip("The size of the generation whose gain is forecast"))
        self.size_box.setAccessibleName("Size of the next generation")
        super().__init__(session, label("Next generation of", "muted"), self.size_box)
        self._size: int | None = None
        self.size_box.valueChanged.connect(self._resize)

    def task(self) -> Task:
        return lambda insight, aim: progress_view(insight.analysis(aim))

    def reload(self) -> None:
        super().reload()
        self.notices.info("advice", "Working out whether to go on or stop…")
        self._ask_advice()

    def _resize(self, size: int) -> None:
        self._size = size
        self._ask_advice()

    def _ask_advice(self) -> None:
        campaign = self.session.campaign
        size = self._size
        if campaign is not None:
            self.session.quick(lambda: campaign.insight().advice(size), self._advise, self.notices.failure, slow=True)

    def _advise(self, outlook: Outlook) -> None:
        level = self.notices.success if outlook.verdict == "stop" else self.notices.info
        level("advice", str(outlook))
        with QSignalBlocker(self.size_box):
            self.size_box.setValue(outlook.size)


class BestPage(ViewPage):
    """The ranking of the catalysts, and the model's best recipe."""

    def task(self) -> Task:
        return lambda insight, aim: best_view(insight.analysis(aim))


class ElementsPage(ViewPage):
    """The elements and pairs of the best catalysts, and what is untried."""

    needs_model = tables_open = False

    def task(self) -> Task:
        return lambda insight, aim: elements_view(insight.analysis(aim))


class EffectsPage(ViewPage):
    """The importance of the factors, and their effect curves, a few at a time."""

    tables_open = False

    def __init__(self, session: Session) -> None:
        self.batch = drop_down("Curves to show")
        super().__init__(session, self.batch)
        self.batch.activated.connect(self.reload)

    def task(self) -> Task:
        count = len(adjustables_of(compile_design(self.session.history.design))) if self.session.history else 0
        names = [f"Curves {first + 1} to {min(first + CURVES, count)}" for first in range(0, count, CURVES)]
        if names != [self.batch.itemText(place) for place in range(self.batch.count())]:
            self.batch.clear()
            self.batch.addItems(names)
        self.batch.setVisible(len(names) > 1)
        skip = CURVES * max(self.batch.currentIndex(), 0)
        return lambda insight, aim: effects_view(insight.analysis(aim), skip)

    def cell(self, place: int, chart: Chart) -> tuple[int, int, int, int]:
        across = len(self.view.charts) // 2 if self.view else 1
        return (0, 0, 2, 4) if place == 0 else ((place - 1) // across, 1 + (place - 1) % across, 1, 3)


class MapsPage(ViewPage):
    """The ternary and contour maps, with lists to choose their factors."""

    def __init__(self, session: Session) -> None:
        self.three = Pickers("Triangle", 3)
        self.two = Pickers("Square", 2)
        super().__init__(session)
        self.content.layout().insertLayout(0, row(self.three, STRETCH, self.two))  # type: ignore[union-attr]
        for pickers in (self.three, self.two):
            pickers.changed.connect(self.reload)

    def task(self) -> Task:
        return partial(_maps, self.three.chosen, self.two.chosen)

    def receive(self, result: tuple[View, list[list[str]], list[str], list[str], list[str]]) -> None:  # type: ignore[override]
        view, compounds, factors, three, two = result
        self.three.offer(compounds, three)
        self.two.offer([factors], two)
        super().receive(view)


def _maps(three: Sequence[str], two: Sequence[str], insight: Insight, aim: str | None) -> Job[tuple[object, ...]]:
    """The user's choice of factors holds as long as the design allows it."""
    analysis = insight.analysis(aim)
    columns = insight.history.design.columns
    names = list(columns)
    compounds = [[names[column] for column in mixture] for mixture in mixtures(insight.space)]
    usual = [[names[column] for column in part] for part in (yield from usual_factors(analysis))]
    three = three if three and any(set(three) <= set(compound) for compound in compounds) else usual[0]
    two = two if two and set(two) <= set(names) else usual[1]
    view = yield from maps_view(analysis, [columns[name] for name in three], [columns[name] for name in two])
    return view, compounds, names, three, two


class TradeOffsPage(ViewPage):
    """The Pareto front and parallel coordinates."""

    needs_model = False

    def __init__(self, session: Session) -> None:
        self.pair = Pickers("Front of", 2)
        super().__init__(session, self.pair)
        self.pair.changed.connect(self.reload)

    def task(self) -> Task:
        return partial(_trade_offs, self.pair.chosen)

    def receive(self, result: tuple[View, list[str], list[str]]) -> None:  # type: ignore[override]
        view, names, pair = result
        self.pair.offer([names], pair if len(names) > 2 else [])
        super().receive(view)


def _trade_offs(pair: Sequence[str], insight: Insight, aim: str | None) -> tuple[object, ...]:
    analysis = insight.analysis(aim)
    names = [rival.name for rival in competing_aims(analysis.observations)]
    pair = pair if pair and set(pair) <= set(names) else names[:2]
    return trade_offs_view(analysis, pair), names, pair


class OutliersPage(ViewPage):
    """The doubtful results, with buttons to repeat or exclude them."""

    def __init__(self, session: Session) -> None:
        self.repeat = button("Repeat selected", self._repeat, "repeat", tip="Add pending repeats of these experiments")
        self.exclude = button("Exclude selected", self._exclude, "eye-off", tip="Keep them, but do not learn from them")
        super().__init__(session, self.repeat, self.exclude)

    def task(self) -> Task:
        return lambda insight, _: outliers_view(insight)

    def show_selection(self) -> None:
        super().show_selection()
        for action in (self.repeat, self.exclude):
            action.setEnabled(bool(self.session.selection))

    def _repeat(self) -> None:
        if campaign := self.session.campaign:
            work = partial(campaign.replicate, sorted(self.session.selection))
            self.session.change(work, lambda ids: self.session.say(f"Added {', '.join(ids)}"), self.notices.failure)

    def _exclude(self) -> None:
        if campaign := self.session.campaign:
            work = partial(campaign.exclude, sorted(self.session.selection))
            self.session.change(work, self.session.say, self.notices.failure)


class ReasonsPage(ViewPage):
    """The reason for each recipe of the latest generation."""

    needs_model = False

    def task(self) -> Task:
        return lambda insight, _: reasons_view(insight)
