"""The editor's pages, and the way from a problem to its row."""

from functools import cached_property

from PySide6.QtWidgets import QTabWidget, QWidget

from softcombi_gui.ui.editor.aims import AimsPage
from softcombi_gui.ui.editor.factors import FactorsPage
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.reactor import ReactorPage
from softcombi_gui.ui.editor.rules import RulesPage
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import column, holding, row

FACTORS, RULES, AIMS, REACTOR = range(4)
_PAGES = (
    ("What varies", "tree", ("groups",)),
    ("Rules", "balance", ("rules",)),
    ("Responses and objective", "target", ("responses", "objectives", "limits", "covariates")),
    ("Reactor", "grid", ("reactors",)),
)


class EditorTabs(QTabWidget):
    """The pages for factors, rules, aims and the reactor. All but the first are built when they are first needed."""

    def __init__(self, factors: FactorsPage) -> None:
        super().__init__()
        self.document = document = factors.document
        self._slots = [column() for _ in _PAGES]
        for slot, (title, _, _) in zip(self._slots, _PAGES, strict=True):
            self.addTab(holding(slot), title)
        self.factors = factors
        self._slots[FACTORS].addWidget(self.factors)
        self.currentChanged.connect(self._build)
        document.annotated.connect(self._update_icons)
        theme.changed.connect(self._update_icons)

    @cached_property
    def rules(self) -> RulesPage:
        self._slots[RULES].addWidget(page := RulesPage(self.document))
        return page

    @cached_property
    def aims(self) -> AimsPage:
        self._slots[AIMS].addWidget(page := AimsPage(self.document))
        return page

    @cached_property
    def reactor(self) -> ReactorPage:
        self._slots[REACTOR].addWidget(page := ReactorPage(self.document))
        return page

    def set_tools(self, *tools: QWidget) -> None:
        self.setCornerWidget(holding(row(*tools, gap=2, margin=2)))

    def go_to(self, item: Item) -> None:
        """Select the row that shows the item. For the design as a whole, open the first page that lacks something."""
        root = self.document.root
        if item is root:
            has_factors = bool(self.document.folder("groups").children)
            self.setCurrentIndex(AIMS if has_factors else FACTORS)
        elif root in item.lineage():
            *_, folder, _ = item.lineage()
            page = next(number for number, (_, _, folders) in enumerate(_PAGES) if folder.tag in folders)
            self.setCurrentIndex(page)
            if page == REACTOR:
                return
            if page == AIMS:
                view = self.aims.tables[item.tag].view
                self.aims.area.ensureWidgetVisible(view)
            else:
                view = self.rules.view if page == RULES else self.factors.tree
            view.select([view.items.row_of(item) or item])

    def _build(self, page: int) -> None:
        getattr(self, ("factors", "rules", "aims", "reactor")[page]).show()

    def _update_icons(self) -> None:
        for page, (_, icon, folders) in enumerate(_PAGES):
            has_problems = any(self.document.has_problems(self.document.folder(name)) for name in folders)
            self.setTabIcon(page, theme.icon("error", "error") if has_problems else theme.icon(icon, "muted"))
