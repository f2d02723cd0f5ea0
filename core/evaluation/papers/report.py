"""Experiments beside their published results, as Markdown and as one self-contained HTML page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from plotly.graph_objects import Figure

from ..report import blocks
from ..report.html import document


@dataclass(frozen=True)
class Experiment:
    """All text is plain. Figures go by their captions."""

    title: str
    published: str
    found: str
    tables: Sequence[blocks.Table] = ()
    figures: dict[str, Figure] = field(default_factory=dict)


def _aligned(table: blocks.Table) -> str:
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
            parts += [f"{table.title}:\n\n{_aligned(table)}" for table in one.tables]
        return "\n\n".join(parts) + "\n"

    def html(self) -> str:
        parts: list[blocks.Block] = [blocks.Text(self.protocol)]
        for one in self.experiments:
            parts += [
                blocks.Heading(one.title),
                blocks.Text(one.published, "Published:"),
                blocks.Text(one.found, "Here:"),
            ]
            parts += [blocks.Charts([blocks.Chart(figure, caption)]) for caption, figure in one.figures.items()]
            for table in one.tables:
                parts += [blocks.Text("", table.title), table]
        return document(self.title, parts)
