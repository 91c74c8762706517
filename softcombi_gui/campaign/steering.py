"""What a generation records of how it was steered."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from softcombi_gui.experiments.history import History
from softcombi_gui.strategies.request import Request
from softcombi_gui.strategies.steering.holds import read_holds
from softcombi_gui.strategies.steering.near import Neighbourhood
from softcombi_gui.wording import counted

if TYPE_CHECKING:
    from softcombi_gui.sheets.importing.candidates import ListedRecipes


def steering_record(history: History, request: Request, listed: "ListedRecipes | None") -> dict[str, Any]:
    """A few words for each kind of steering that the request has, by the name of its field."""
    record = {}
    if request.hold:
        record["hold"] = ", ".join(map(str, read_holds(history.design, request.hold)))
    if request.near:
        record["near"] = f"{request.near_count or 'all'} near {Neighbourhood(history, request.near).id}"
    if request.new_only:
        record["new_only"] = "new catalysts only"
    if request.stock:
        caps = ", ".join(f"{grams:g} g of {name}" for name, grams in request.stock.items())
        record["stock"] = f"at most {caps}, in samples of {request.batch_mass:g} g"
    if listed:
        source = Path(request.candidates).name if isinstance(request.candidates, str | PathLike) else "a list"
        record["candidates"] = f"from {counted(len(set(listed.rows.tolist())), 'row')} of {source}"
    return record
