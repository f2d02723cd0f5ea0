"""A risk as 100 people. The affected are solid and the others hollow, so that colour is not the only signal."""

from html import escape

from .style import NEUTRAL, RAISES

_CELL_WIDTH, _CELL_HEIGHT = 16, 22
_PERSON = "m5 5a3 3 0 1 0 6 0a3 3 0 1 0-6 0zm-2 15v-6a4 4 0 0 1 4-4h2a4 4 0 0 1 4 4v6z"


def in_hundred(risk: float) -> int:
    """How many of 100 people a risk stands for: never none or all, since no risk is certain."""
    return min(99, max(1, round(risk * 100)))


def hundred_icons(affected: int, description: str, columns: int = 20, colour: str = RAISES) -> str:
    """Inline SVG, with `description` as its text alternative.

    Place it with `st.markdown(..., unsafe_allow_html=True)`, since `st.html` strips SVG.
    """
    if not 0 <= affected <= 100:
        raise ValueError(f"affected must be from 0 to 100, but is {affected}")
    people = [f"M{index % columns * _CELL_WIDTH} {index // columns * _CELL_HEIGHT}{_PERSON}" for index in range(100)]
    width, height = columns * _CELL_WIDTH, -(-100 // columns) * _CELL_HEIGHT
    # A blank line would end the HTML block, and Markdown would render the rest.
    label = escape(" ".join(description.split()))
    return (
        f'<div><svg role="img" aria-label="{label}" viewBox="0 0 {width} {height}" '
        f'style="display:block;margin-bottom:.75rem;width:100%;max-width:{width * 1.4:.0f}px">'
        f'<path d="{"".join(people[:affected])}" fill="{colour}" stroke="{colour}"/>'
        f'<path d="{"".join(people[affected:])}" fill="none" stroke="{NEUTRAL}"/></svg></div>'
    )
