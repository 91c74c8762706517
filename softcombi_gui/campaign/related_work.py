"""The methods of `Campaign` that add, match and remove related sources."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from softcombi_gui.campaign.queries import CampaignQueries
from softcombi_gui.campaign.state.replay import Action
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.related.options import RelatedOptions
from softcombi_gui.settings import keywords

if TYPE_CHECKING:
    from softcombi_gui.campaign.from_sheet import SheetSource
    from softcombi_gui.related.plan import RelatedPlan

UNCHANGED = "Nothing changed"


class RelatedWork(CampaignQueries):
    """Each change to a source is one action, which can be undone."""

    @keywords(RelatedOptions)
    def learn_from(self, source: "CampaignQueries | SheetSource", name: str | None = None, **options: Any) -> str:
        """Copy in the rows of a campaign, a sheet or a DataFrame, for the model to learn from. They are not results.

        Returns what it did, and a line for each thing that it could not match.
        """
        plan = self.preview_related(source, name, **options).settled()
        return "\n".join([f"{self.add_related(plan, RelatedOptions(**options).replace)}.", *plan.remarks])

    @keywords(RelatedOptions)
    def preview_related(
        self, source: "CampaignQueries | SheetSource", name: str | None = None, **options: Any
    ) -> "RelatedPlan":
        """What `learn_from` would do, and what it would ask. Stores nothing."""
        from softcombi_gui.campaign.related import plan_source

        return plan_source(self._state, source, name, RelatedOptions(**options))

    def add_related(self, plan: "RelatedPlan", replace: bool = False) -> str:
        from softcombi_gui.campaign.related import adding

        return self._write(partial(adding, plan, replace))

    def related_source(self, name: str) -> "RelatedPlan":
        """A source that the campaign has, with its matches."""
        from softcombi_gui.campaign.related import stored_plan

        return stored_plan(self._state, name)

    def match_related(self, name: str, match: Mapping[str, str]) -> str:
        """Change how the names of a related source are matched."""
        plan = self.related_source(name).matched(match).settled()
        return "\n".join([f"{self.add_related(plan, replace=True)}.", *plan.remarks])

    def remove_related(self, name: str) -> str:
        from softcombi_gui.campaign.related import removing

        return self._write(partial(removing, name))

    def _write(self, compose: Callable[[Snapshot], Action | None]) -> str:
        action = self._repository.write(compose)
        return action["summary"] if action else UNCHANGED
