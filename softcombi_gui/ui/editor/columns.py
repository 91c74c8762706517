"""The columns of the editor's tables: what each edits, how it reads, and what an empty cell means."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from softcombi_gui.ui.editor.entry import has_attribute
from softcombi_gui.ui.editor.help_text import GOALS, TAKES, bounds_text, rule_sentence
from softcombi_gui.ui.editor.items import GRADES, PRECURSOR, Item


@dataclass(frozen=True)
class ItemColumn:
    """A column of an editor's table: the attribute that it edits, and how its cells read."""

    title: str
    attribute: str
    width: int = 0  # in letters; 0 takes the spare room
    blank: str = ""  # shown in grey in an empty cell
    by_tag: Mapping[str, str] = field(default_factory=dict)  # for some tags, another attribute

    def attribute_of(self, item: Item) -> str:
        """What the item's cell edits; empty when nothing."""
        attribute = self.by_tag.get(item.tag, self.attribute)
        if item.tag == "objective" and attribute == "value" and item["goal"] != "target" and not item["value"]:
            return ""
        if attribute in ("take", "at") and not any(item[part] for part in ("against", "of", attribute)):
            return ""
        if self in DOSING and not item[attribute] and not _may_be_dosed(item, attribute):
            return ""
        return attribute if has_attribute(item, attribute) else ""

    def edit_text(self, item: Item) -> str:
        attribute = self.attribute_of(item)
        return item[attribute] or (item["levels"] if attribute == "step" else "")

    def display_text(self, item: Item) -> str:
        text = self.edit_text(item)
        match self.attribute_of(item):
            case "" if self.attribute == "sentence":
                return rule_sentence(item)
            case "total" if text:
                return f"total {text}"
            case "step" if item["levels"]:
                return f"only {', '.join(text.split())}"
            case "select":
                return bounds_text(item["select-min"], text)
            case "goal":
                return GOALS.get(text, text)
            case "take" if text:
                return TAKES.get(text, text)
        return text

    def placeholder(self, item: Item, remarks: Mapping[str, str]) -> str:
        """What an empty cell shows in grey: usually the default that applies."""
        attribute = self.attribute_of(item)
        if attribute == "total":
            return "total 100"
        if item.tag != "element" or attribute in ("name", "") or self in DOSING:
            return self.blank if attribute else ""
        top = list(item.lineage())[-3]  # its compound or condition, under the folder and the design
        if attribute == "unit":
            return top["unit"]
        if attribute == "step":
            return "the rest" if item["balance"] else remarks.get("step", "")
        if item["levels"]:
            return ""
        if top.tag == "condition":
            return "?"
        return "0" if attribute == "min" else top["total"] or "100"


def _may_be_dosed(item: Item, attribute: str) -> bool:
    """A setting is not dosed, and what describes a precursor waits until there is one."""
    needs_precursor = attribute in PRECURSOR and attribute != "precursor"
    return not item.in_condition and (bool(item["precursor"]) or not needs_precursor)


_NAME = ItemColumn("Name", "name", blank="name it")
FACTORS = (
    _NAME,
    ItemColumn("Min", "min", 8, by_tag={"descriptor": "value"}),
    ItemColumn("Max", "max", 10, by_tag={"compound": "total"}),
    ItemColumn("Step or levels", "step", 15),
    ItemColumn("Unit", "unit", 8),
    ItemColumn("Members", "select", 11, "any"),
    ItemColumn("Can reach", "reach", 22),
)
# These take the place of all but the name on request.
DOSING = (
    ItemColumn("Precursor", "precursor", 19, "none"),
    ItemColumn("Purity %", "purity", 9, "100"),
    ItemColumn("Stock mol/L", "molarity", 12, "solid"),
    ItemColumn("Metal %", "content", 9),
    ItemColumn("Its price", "precursor-price", 9),
    ItemColumn("Own price", "price", 11),
    ItemColumn("Pores mL/g", "pore-volume", 11),
    ItemColumn("g/mol", "molar-mass", 7),
)
RULES = (ItemColumn("Rule", "sentence"),)
RESPONSES = (
    _NAME,
    ItemColumn("Unit", "unit", 16),
    ItemColumn("Lowest possible", "min", 17, "any"),
    ItemColumn("Highest possible", "max", 17, "any"),
)
# These take the place of all but the name on request.
GRADES_AND_CURVES = (
    ItemColumn("Grades, worst first", GRADES, 20, "none"),
    ItemColumn("Curve against", "against", 14, "none"),
    ItemColumn("From curve of", "of", 14, "none"),
    ItemColumn("Take", "take", 14, "Mean"),
    ItemColumn("At", "at", 6),
)
OBJECTIVES = (
    ItemColumn("Goal", "goal", 19),
    ItemColumn("Response or formula", "formula", blank="choose, or type a formula"),
    ItemColumn("Target", "value", 9, "?"),
    ItemColumn("Weight", "weight", 9, "none"),
    ItemColumn("Name", "name", 17, "optional"),
)
LIMITS = (
    ItemColumn("Response", "response", blank="choose"),
    ItemColumn("At least", "min", 16, "any"),
    ItemColumn("At most", "max", 17, "any"),
    ItemColumn("Name", "name", 17, "optional"),
)
COVARIATES = (_NAME, ItemColumn("Unit", "unit", 17))
