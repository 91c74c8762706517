"""How many runs an optimal design needs, under the strategy's settings."""

from typing import Any

from PySide6.QtWidgets import QWidget

from softcombi_gui.design.reactor import series_of
from softcombi_gui.design.tree import Design
from softcombi_gui.ui.kit.widgets import STRETCH, button, column, label, row
from softcombi_gui.ui.optimise.settings import RequestForm
from softcombi_gui.ui.runtime.session import Session

TERMS = {"main": "Main effects", "interactions": "Main effects and interactions", "quadratic": "Quadratic terms"}


class RunAdvice(QWidget):
    """Shown only while the optimal strategy is chosen. Its button puts the suggested number in the form."""

    def __init__(self, session: Session, form: RequestForm) -> None:
        super().__init__()
        self._session = session
        self._form = form
        self._suggested = 0
        self.text = label(role="small", wrap=True)
        self.use = button("", lambda: form.count.setValue(self._suggested), role="link")
        self.setLayout(column(self.text, row(self.use, STRETCH), gap=0))
        self.hide()
        form.strategy_changed.connect(self._ask)
        session.changed.connect(self._ask)

    def _ask(self) -> None:
        history = self._session.history
        self.setVisible(self._form.chosen == "optimal")
        if history is not None and self._form.chosen == "optimal":
            forms = self._form.forms["optimal"]
            settings = forms.front.values() | forms.rest.values()
            self.use.setEnabled(False)
            self._session.quick(lambda: _advice(history.design, settings), self._show, self._refuse)

    def _show(self, advice: tuple[str, int]) -> None:
        text, self._suggested = advice
        self.text.setText(text)
        self.use.setText(f"Use the suggested {self._suggested:,}")
        self.use.setEnabled(True)
        self.use.show()

    def _refuse(self, error: BaseException) -> None:
        self.text.setText(str(error))
        self.use.hide()


def _advice(design: Design, settings: dict[str, Any]) -> tuple[str, int]:
    from softcombi_gui.design.space import compile_design
    from softcombi_gui.strategies.optimal.models import suggested_runs

    fewest, suggested = suggested_runs(compile_design(design), settings["terms"])
    extras = settings["centre_points"] + settings["replicates"] + settings["blocks"] - 1
    text = f"{TERMS[settings['terms']]} need at least {fewest:,} {'catalysts' if series_of(design) else 'runs'} in all."
    text += " Then go on with Guided." * (settings["purpose"] == "optimise")
    return text, max(suggested, fewest + extras)
