"""Choose a model, train it, and see how well it predicts."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.library.training import model_spec
from softcombi_gui.models.dataset import FEWEST
from softcombi_gui.models.estimators.cross_validated import LossCurves
from softcombi_gui.models.selection.assessment import Assessment
from softcombi_gui.models.selection.validation import cross_validate
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.plots import Plot
from softcombi_gui.ui.kit.widgets import Empty, button, holding, label, row
from softcombi_gui.ui.model.errors import ErrorTable
from softcombi_gui.ui.model.fit import FitPlots
from softcombi_gui.ui.model.tab import Tab
from softcombi_gui.ui.runtime.session import Session, Work

MOST_POINTS = 150  # of one loss curve


class Builder(Tab):
    """The tab that trains and tests one model of the user's choosing."""

    def __init__(self, session: Session, form: Form[ModelSpec]) -> None:
        super().__init__(session)
        self.form = form
        self.about = label(role="muted", wrap=True)
        self.train = button(
            "Train and test",
            self._train,
            "play",
            "primary",
            "Train on 80% of the results, test on the rest, and repeat.",
        )
        self.use = button("Use for proposals", self._use, "check", tip="Let this model choose the coming generations.")
        self.tested = label(role="muted", wrap=True)
        self.errors = ErrorTable()
        self.propose = button("Propose experiments", lambda: session.show_panel("Optimise"), "flask")
        self.empty = Empty("scatter", "", "", self.propose)
        self.results = QStackedWidget()
        self.results.addWidget(self.empty)
        self.lay_out([self.form, self.about], [self.use, self.train], self.tested, self.errors, (self.results, 1))
        self.loss: Plot | None = None
        self.fit: FitPlots | None = None
        self._transferred: ModelSpec | None = None
        self._trained: History | None = None
        self.form.changed.connect(self._edited)
        self.reset()

    def show_spec(self, spec: ModelSpec) -> None:
        self._transferred = spec if spec.start else None
        self.form.set_value(spec.model_copy(update={"start": None, "origin": ""}))
        self.update_controls()

    def reset(self) -> None:
        super().reset()
        self._forget()
        self.show_spec(self.session.campaign.model if self.session.campaign else ModelSpec())

    def update_controls(self) -> None:
        campaign = self.session.campaign
        history = self.session.history
        outline = self._outline()
        for name in self.form.editors:
            self.form.show_row(name, name == "kind" or name in outline.adjustable)
        self.about.setText(
            f"{outline.title}, retrained on your results." if outline.start else outline.configured().about
        )
        count = int(history.usable.sum()) if history else 0
        self.propose.setVisible(count < FEWEST)
        self.form.setEnabled(self.task is None)
        self.train.setEnabled(count >= FEWEST and self.task is None)
        self.use.setEnabled(campaign is not None and self.task is None)
        if self.task:
            self.empty.say("Training…")
        elif count >= FEWEST:
            self.empty.say("See how well a model predicts", f"Train and test it on your {count:,} results.")
        else:
            self.empty.say(
                "Too few results to test a model",
                f"It takes {FEWEST} results, and so far the campaign has {count or 'none'}.",
            )
        if self._trained is not None and history is not None and not _same_results(self._trained, history):
            self.notices.info("stale", "The results have changed since this test. Train again to bring it up to date.")

    def _spec(self) -> ModelSpec:
        """Settings that are not shown keep their defaults, whatever was typed in them."""
        values = self.form.values()
        outline = self._outline()
        return self._transferred or model_spec(
            {"kind": outline.kind}, {name: values[name] for name in outline.adjustable}
        )

    def _outline(self) -> ModelSpec:
        """Enough of the model to tell which settings it has."""
        values = self.form.values()
        return self._transferred or ModelSpec(kind=values["kind"], trainer=values["trainer"])

    def _edited(self) -> None:
        self._transferred = None
        self.update_controls()

    def _use(self) -> None:
        try:
            self.choose(self._spec())
        except SoftCombiError as error:
            self.notices.failure(error)

    def _train(self) -> None:
        self.start(self.train, self._training, self._show, self._watch)

    def _training(self) -> Work:
        spec = self._spec()
        campaign = self.session.campaign
        history = self.session.history
        assert campaign and history
        self._forget()

        def job() -> Job[tuple[ModelSpec, History, Assessment]]:
            assessment = yield from cross_validate(history, spec, campaign.seed)
            assessment.table  # noqa: B018  (worked out here, off the GUI thread)
            return spec, history, assessment

        return job

    def _forget(self) -> None:
        self._trained = None
        self.tested.hide()
        self.errors.hide()
        self.results.setCurrentWidget(self.empty)
        if self.loss and self.fit:
            self.loss.hide()
            self.fit.set_assessment(None)

    def _plots(self) -> tuple[Plot, FitPlots]:
        if not (self.loss and self.fit):
            tip = "Each network's error on the results that it trains on, as a share of their variance."
            self.loss = Plot("Training loss", "Epoch", "Loss", tip)
            self.fit = FitPlots()
            self.loss.item.setLogMode(y=True)
            self.loss.count_along()
            self.loss.hide()
            self._curve = self.loss.line([], [], colour=theme.SERIES[2])
            self.results.addWidget(holding(row((self.fit, 7), (self.loss, 3))))
        self.results.setCurrentIndex(1)
        return self.loss, self.fit

    def _watch(self, progress: Progress) -> None:
        if isinstance(progress.detail, LossCurves):
            loss, _ = self._plots()
            x = []
            y = []
            data = {}
            for number, curve in enumerate(progress.detail.curves, 1):
                shown = np.arange(0, len(curve), len(curve) // MOST_POINTS + 1)
                x += [*(shown + 1), np.nan]
                y += [*np.log10(np.maximum(curve[shown], 1e-12)), np.nan]
                data[f"Network {number}"] = curve
            self._curve.setData(np.array(x), np.array(y), connect="finite")
            loss.set_data(data)
            loss.show()

    def _show(self, outcome: tuple[ModelSpec, History, Assessment]) -> None:
        spec, history, assessment = outcome
        self._trained = history
        self.errors.set_frame(assessment.table)
        self._plots()[1].set_assessment(assessment)
        self.tested.setText(f"{spec}, tested on results that it had not seen")
        self.tested.show()
        self.notices.warning("guessing", assessment.warning)


def _same_results(one: History, other: History) -> bool:
    sides = [np.hstack([each.recipes, each.responses])[each.usable] for each in (one, other)]
    return np.array_equal(sides[0], sides[1], equal_nan=True)
