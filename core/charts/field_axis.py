"""A chart with one row for each field, whose labels come from users' files."""

from collections.abc import Sequence
from html import escape
from typing import Any

LONGEST_LABEL = 28  # leaves a phone some room for the data; hovering shows the whole label
ROW_HEIGHT = 20
MOST_ROWS = 40  # unless the reader asks for all


def chart_text(text: str) -> str:
    """Plotly reads some HTML."""
    return escape(text, quote=False)


def field_axis(labels: Sequence[str]) -> dict[str, Any]:
    """Row 0 is at the top. Rows go by number, since two fields may share a label."""
    short = [text if len(text) <= LONGEST_LABEL else f"{text[:16]}…{text[17 - LONGEST_LABEL :]}" for text in labels]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [chart_text(text) for text in short],
        "tickfont": {"size": 12},
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": True,
        "zeroline": False,
    }


def height_for(rows: int) -> int:
    return 150 + ROW_HEIGHT * max(rows, 5)
