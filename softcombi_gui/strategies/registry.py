"""The strategies. A new one is a class with the protocol of `strategy.py`, and a line here."""

# Campaigns store these names. The classes are given as text, so that listing the names imports nothing.
STRATEGIES = {
    "guided": "softcombi_gui.strategies.guided.strategy:GuidedStrategy",
    "classic": "softcombi_gui.strategies.classic.strategy:ClassicStrategy",
}
DEFAULT_STRATEGY = next(iter(STRATEGIES))
