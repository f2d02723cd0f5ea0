"""What nearly every page needs."""

import re
from functools import cache
from typing import TYPE_CHECKING

import streamlit as st

from core.serving.options import EVERY_INTERFACE, ServeOptions

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

WORD_JOINER = "\u2060"


@cache
def settings() -> ServeOptions:
    """Read once: Streamlit reloads an edited config file, but goes on listening where it started."""
    host = st.get_option("server.address") or EVERY_INTERFACE[0]
    return ServeOptions.from_environment(host, st.get_option("server.port"))


def plain(text: object) -> str:
    """Users' text, for any place that renders Markdown: it shows as typed, on one line."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    # Links, emoji, icons and arrows are found after escapes are resolved, so an invisible character breaks those up.
    return re.sub(r"(?i)(\\[:@]|www(?=\\\.)|\\[-<>~](?=\\[-=>]))(?=\S)", rf"\1{WORD_JOINER}", escaped)


def show_chart(figure: "Figure", says: str, key: str | None = None) -> None:
    """A chart, and under it the sentence (Markdown) that says the same."""
    from core.charts.style import SERIES  # a page without charts starts without Plotly

    # The theme's text and grid colours are merged into the template's layout, so there must be one.
    figure.layout.template = {"layout": {"colorway": SERIES}}
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})
    st.caption(says)
