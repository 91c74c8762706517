"""How a figure is set for a journal."""

from typing import ClassVar, Literal

from pydantic import Field

from softcombi_gui.settings import FrozenSettings, labels

COLUMN_WIDTHS = {"single": 85.0, "one-and-a-half": 130.0, "double": 175.0}  # in mm, which suit most journals
DPI = 600


class FigureSettings(FrozenSettings):
    """The size and the words of a figure. A label that is None stays as the plot has it."""

    subject: ClassVar[str] = "A figure"

    column: Literal["single", "one-and-a-half", "double"] = Field(
        default="single",
        title="Column",
        description="single (85 mm), one-and-a-half (130 mm) or double (175 mm)",
        json_schema_extra=labels({name: f"{name.capitalize()}, {mm:g} mm" for name, mm in COLUMN_WIDTHS.items()}),
    )
    width: float | None = Field(
        default=None, ge=30, le=300, title="Width (mm)", description="In mm, in place of the column's"
    )
    height: float | None = Field(default=None, ge=20, le=300, title="Height (mm)", description="In mm")
    font_size: float = Field(default=8, ge=4, le=24, title="Font size (pt)", description="In points, as printed")
    title: str = Field(default="", title="Title", description="Above the plot; journals mostly want none")
    x_label: str | None = Field(default=None, title="Label below", description="Of the horizontal axis")
    y_label: str | None = Field(default=None, title="Label at the left", description="Of the vertical axis")
    legend: bool = Field(default=True, title="Show the legend")
