"""The columns of the editor's tables: what each edits, how it reads, and what an empty cell means."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.typed import takes
from softcombi_gui.ui.editor.words import GOALS, bounds_text, sentence


@dataclass(frozen=True)
class Column:
    title: str
    attribute: str
    width: int = 0  # in letters; 0 takes the spare room
    blank: str = ""  # shown in grey in an empty cell
    instead: Mapping[str, str] = field(default_factory=dict)  # for some tags, another attribute

    def attribute_of(self, item: Item) -> str:
        """What the item's cell edits; empty when nothing."""
        attribute = self.instead.get(item.tag, self.attribute)
        if item.tag == "objective" and attribute == "value" and item["goal"] != "target" and not item["value"]:
            return ""
        return attribute if takes(item, attribute) else ""

    def typed(self, item: Item) -> str:
        attribute = self.attribute_of(item)
        return item[attribute] or (item["levels"] if attribute == "step" else "")

    def shown(self, item: Item) -> str:
        text = self.typed(item)
        match self.attribute_of(item):
            case "" if self.attribute == "sentence":
                return sentence(item)
            case "total" if text:
                return f"total {text}"
            case "step" if item["levels"]:
                return f"only {', '.join(text.split())}"
            case "select":
                return bounds_text(item["select-min"], text)
            case "goal":
                return GOALS.get(text, text)
        return text

    def placeholder(self, item: Item, remarks: Mapping[str, str]) -> str:
        attribute = self.attribute_of(item)
        if attribute == "total":
            return "total 100"
        if item.tag != "element" or attribute in ("name", ""):
            return self.blank if attribute else ""
        *_, top, _, _ = item.lineage()
        if attribute == "unit":
            return top["unit"]
        if attribute == "step":
            return "the rest" if item["balance"] else remarks.get("step", "")
        if item["levels"]:
            return ""
        return "?" if top.tag == "condition" else "0" if attribute == "min" else top["total"] or "100"


_NAME = Column("Name", "name", blank="name it")
FACTORS = (
    _NAME,
    Column("Min", "min", 8, instead={"descriptor": "value"}),
    Column("Max", "max", 10, instead={"compound": "total"}),
    Column("Step or levels", "step", 15),
    Column("Unit", "unit", 8),
    Column("Members", "select", 11, "any"),
    Column("Can reach", "reach", 22),
)
RULES = (Column("Rule", "sentence"),)
RESPONSES = (
    _NAME,
    Column("Unit", "unit", 16),
    Column("Lowest possible", "min", 17, "any"),
    Column("Highest possible", "max", 17, "any"),
)
OBJECTIVES = (
    Column("Goal", "goal", 19),
    Column("Response or formula", "formula", blank="choose, or type a formula"),
    Column("Target", "value", 9, "?"),
    Column("Weight", "weight", 9, "none"),
    Column("Name", "name", 17, "optional"),
)
LIMITS = (
    Column("Response", "response", blank="choose"),
    Column("At least", "min", 16, "any"),
    Column("At most", "max", 17, "any"),
    Column("Name", "name", 17, "optional"),
)
COVARIATES = (_NAME, Column("Unit", "unit", 17))
