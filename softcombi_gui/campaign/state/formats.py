"""Which format a stored action needs. A campaign stays in format 1, which 0.1.0 reads, until it needs more."""

from xml.etree import ElementTree

from softcombi_gui.campaign.state.replay import Action

_GROUP = "min max select select-min optional"
# The tags of a design in format 1, and their attributes besides the name. This never changes.
_FORMAT_1_TAGS = {
    **dict.fromkeys(("design", "option", "forbid"), ""),
    **dict.fromkeys(("section", "subsection", "type", "subtype"), _GROUP),
    **dict.fromkeys(("present", "absent"), "option min max"),
    **dict.fromkeys(("linear", "count"), "min max"),
    "compound": "total unit select select-min",
    "condition": "select select-min stage",
    "element": "min max step levels unit optional scale shared-by symbol balance",
    "choice": "optional shared-by",
    "descriptor": "value",
    "term": "factor",
    "covariate": "unit",
    "response": "unit min max",
    "objective": "goal formula value weight",
    "limit": "response min max",
}


def format_needed(action: Action) -> int:
    """The oldest format that can hold this action."""
    new_cells = (update[4] for update in action.get("updates", ()))
    if "details" in action.get("rows", ()) or any(isinstance(cell, dict) and "below" not in cell for cell in new_cells):
        return 2
    if "design" in action and (action["kind"] == "changes" or not _is_format_1(action["design"])):
        return 2
    if action["kind"] == "generation" and action["request"].get("strategy") == "optimal":
        return 2
    return 2 if action["kind"] == "related" else 1


def _is_format_1(design: str) -> bool:
    root = ElementTree.fromstring(design)
    return root.find("objective") is not None and all(
        node.tag in _FORMAT_1_TAGS and node.attrib.keys() <= {"name", *_FORMAT_1_TAGS[node.tag].split()}
        for node in root.iter()
    )
