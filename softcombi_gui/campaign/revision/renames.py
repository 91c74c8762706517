"""Which names of the old design go by other names in the new one."""

from collections import Counter
from collections.abc import Mapping

from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.columns import roles_of
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest


def sorted_renames(
    state: CampaignState, design: Design, renames: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """The renames of columns, and those of options by the new name of their choice.

    An option is spelt 'Choice:option', with the old or the new name of the choice, or bare if that is unambiguous.
    """
    olds = {*state.columns, *state.design.members, *state.design.objective_names}
    news = [*roles_of(design), *design.members, *design.objective_names]
    names = {old: new for old, new in renames.items() if old in olds and old != new}
    for old, new in names.items():
        if new not in news:
            raise SoftCombiError(f"'{old}' is to be '{new}', which the new design lacks.", suggest(new, news))
    if twice := [new for new, count in Counter(names.values()).items() if count > 1]:
        raise SoftCombiError(f"Two names are to become '{twice[0]}'.", "Rename only one of them.")
    spellings = _option_spellings(state, names)
    options: dict[str, dict[str, str]] = {}
    for old, new in renames.items():
        if old in olds:
            continue
        if old not in spellings:
            raise SoftCombiError(f"The campaign has no '{old}' to rename.", suggest(old, [*sorted(olds), *spellings]))
        name, option = spellings[old]
        choice = design.members.get(name)
        offered = choice.option_names if isinstance(choice, Choice) else []
        new = new if new in offered else new.removeprefix(f"{name}:")
        if new not in offered:
            raise SoftCombiError(f"'{name}' has no option '{new}' in the new design.", suggest(new, offered))
        options.setdefault(name, {})[option] = new
    return names, options


def _option_spellings(state: CampaignState, names: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    pairs = [
        (choice.name, option)
        for choice in state.design.factors
        if isinstance(choice, Choice)
        for option in state.history.options_of(choice)
    ]
    uses = Counter(option for _, option in pairs)
    meant = [(choice, option, (names.get(choice, choice), option)) for choice, option in pairs]
    return (
        {option: target for _, option, target in meant if uses[option] == 1}
        | {":".join(target): target for _, _, target in meant}
        | {f"{choice}:{option}": target for choice, option, target in meant}
    )
