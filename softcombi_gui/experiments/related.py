"""Results from elsewhere that a campaign's model learns from."""

from dataclasses import dataclass

from softcombi_gui.arrays import Floats, Recipes


@dataclass(frozen=True, eq=False)
class RelatedSource:
    """Another campaign, a paper's table or a calculation, under this campaign's design. Its rows are not results.

    Values may lie outside the design's ranges. A factor that the source lacks is NaN, or 0 in a compound, and an option
    that the design lacks has an index past its own. An element that the design lacks is left out.
    """

    name: str
    recipes: Recipes
    responses: Floats  # (rows, the design's responses), on the source's own scale; NaN where it has none
