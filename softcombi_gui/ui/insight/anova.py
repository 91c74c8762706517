"""The tab with the fitted equation and its analysis of variance."""

from softcombi_gui.insight.anova.blocks import PLANNED, block_labels
from softcombi_gui.insight.views.anova import TERM_WORDS, anova_view
from softcombi_gui.ui.insight.page import Task
from softcombi_gui.ui.insight.viewing import ViewPage
from softcombi_gui.ui.kit.widgets import column, drop_down, tooltip
from softcombi_gui.ui.runtime.session import Session


class AnovaPage(ViewPage):
    """The classical analysis, with lists to choose its terms and its blocks."""

    needs_model = False

    def __init__(self, session: Session) -> None:
        self.terms = drop_down("Terms of the equation")
        self.terms.setToolTip(tooltip("Automatic takes the fullest equation whose terms the results can separate"))
        self.terms.addItem("Automatic terms", None)
        for terms, words in TERM_WORDS.items():
            self.terms.addItem(words, terms)
        self.blocks = drop_down("Blocks", 18)
        self.blocks.setToolTip(tooltip("Give each block a level of its own, so that drift is not taken for an effect"))
        super().__init__(session, column(self.terms, self.blocks, gap=4))
        self.splitter.setSizes([1000, 1000])
        self.terms.activated.connect(self.reload)
        self.blocks.activated.connect(self.reload)

    def task(self) -> Task:
        self._offer_blocks()
        terms = self.terms.currentData()
        blocks = self.blocks.currentData()
        return lambda insight, aim: anova_view(insight.analysis(aim), terms, blocks, brief=True)

    def _offer_blocks(self) -> None:
        chosen = self.blocks.currentData()
        self.blocks.clear()
        if (history := self.session.history) is not None:
            columns = block_labels(history)
            self.blocks.addItem("Blocks as planned" if PLANNED in columns else "No blocks", None)
            for name, labels in columns.items():
                if name != PLANNED and 1 < len(set(labels[history.usable])) < history.usable.sum():
                    self.blocks.addItem(f"Blocks by {name}", name)
        self.blocks.setCurrentIndex(max(self.blocks.findData(chosen), 0))
        self.blocks.setVisible(self.blocks.count() > 1)
