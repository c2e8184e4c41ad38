"""What a stage shows in the report. Blocks are stored as data, so restyling the report reruns nothing."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, ser_json_inf_nan="constants")


class Estimate(_Data):
    """A figure, with its 95% interval if it has one. `layout` is a format such as `.3f` or `.1%`."""

    value: float
    interval: tuple[float, float] | None = None
    layout: str = ".2f"


Cell = str | int | float | Estimate | list[str] | None  # a list is shown a line for each item


class Text(_Data):
    """Plain text. A blank line starts a paragraph."""

    block: Literal["text"] = "text"
    text: str


class Table(_Data):
    block: Literal["table"] = "table"
    caption: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""


class Lines(_Data):
    """A plot with a line of (x, y) points for each name."""

    block: Literal["lines"] = "lines"
    caption: str
    x: str
    y: str
    series: dict[str, list[tuple[float, float]]]
    log_x: bool = False


class Bars(_Data):
    """A plot with a bar, and its interval, for each name."""

    block: Literal["bars"] = "bars"
    caption: str
    axis: str
    bars: dict[str, Estimate]


Block = Annotated[Text | Table | Lines | Bars, Field(discriminator="block")]
