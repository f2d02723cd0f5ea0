"""Experiments beside their published results, as Markdown and as one self-contained HTML page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from ...charts.self_check import narrow_table
from ..robustness.wording import Table

STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:60rem;margin:auto;padding:1rem;color:#1b2430;background:#fff}"
    "h2{margin-top:2.5rem}figure{margin:1.5rem 0;overflow-x:auto}figcaption{font-weight:600;margin-bottom:.5rem}"
)


@dataclass(frozen=True)
class Experiment:
    """All text is plain. Tables and figures go by their captions."""

    title: str
    published: str
    found: str
    tables: dict[str, Table] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)


def _aligned(table: Table) -> str:
    """A Markdown table that also reads well in a terminal."""
    lines = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in (table.header, *table.rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


@dataclass(frozen=True)
class Report:
    title: str
    protocol: str
    experiments: Sequence[Experiment]

    def markdown(self) -> str:
        parts = [f"# {self.title}", self.protocol]
        for one in self.experiments:
            parts += [f"## {one.title}", f"Published: {one.published}", f"Here: {one.found}"]
            parts += [f"{caption}:\n\n{_aligned(table)}" for caption, table in one.tables.items()]
        return "\n\n".join(parts) + "\n"

    def html(self) -> str:
        parts = [f"<h1>{escape(self.title)}</h1><p>{escape(self.protocol)}</p>"]
        for one in self.experiments:
            parts.append(f"<h2>{escape(one.title)}</h2><p><b>Published:</b> {escape(one.published)}</p>")
            parts.append(f"<p><b>Here:</b> {escape(one.found)}</p>")
            shown = {
                caption: chart.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
                for caption, chart in one.figures.items()
            } | {caption: narrow_table(table.header, *table.rows) for caption, table in one.tables.items()}
            parts += [f"<figure><figcaption>{escape(name)}</figcaption>{body}</figure>" for name, body in shown.items()]
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            f"<title>{escape(self.title)}</title><style>{STYLE}</style><script>{get_plotlyjs()}</script>"
            f"<main>{''.join(parts)}</main></html>"
        )
