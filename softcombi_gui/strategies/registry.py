"""The strategies. A new one is a class with the protocol of `strategy.py`, and a line here."""

# Campaigns store these names. The classes are given as text, so that listing the names imports nothing.
STRATEGIES = {
    "guided": "softcombi_gui.strategies.guided.strategy:GuidedStrategy",
    "classic": "softcombi_gui.strategies.classic.strategy:ClassicStrategy",
    "optimal": "softcombi_gui.strategies.optimal.strategy:OptimalStrategy",
}
DEFAULT_STRATEGY = next(iter(STRATEGIES))
NOT_OPTIMISING = ("optimal",)  # they never look at results, so a rehearsal leaves them out unless asked
