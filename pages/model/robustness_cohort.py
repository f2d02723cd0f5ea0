"""The robustness page's figures for held-out patients, as saved with the model."""

import streamlit as st

from core.charts.self_check import narrow_table
from core.evaluation.robustness import wording
from core.evaluation.robustness.schema import Robustness
from pages.widgets.basics import plain


def show_table(table: wording.Table, says: str = "") -> None:
    if says:
        st.markdown(plain(says))
    st.html(narrow_table(table.header, *table.rows))


def _heading(figures: Robustness | None) -> None:
    st.header("On held-out patients", anchor=False)
    if figures is None:
        st.info("This model was saved without these figures. Train it again to get them.")
    else:
        st.caption(f"{figures.patients:,} patients, each judged by networks and thresholds that never saw them.")


def random_inputs(figures: Robustness | None) -> None:
    _heading(figures)
    if figures:
        show_table(wording.random_table(figures), wording.random_text(figures))
        show_table(wording.unfamiliar_table(figures), wording.unfamiliar_text(figures))


def attacks(figures: Robustness | None) -> None:
    _heading(figures)
    if figures and figures.one_member:
        st.subheader("One network, chosen at random")
        one, every = figures.one_member, figures.all_members
        show_table(wording.attack_table(one, "It crosses 50%"), wording.attack_text(one, has_aim=True))
        st.subheader("All networks together")
        show_table(wording.attack_table(every, "All cross 50%"), wording.attack_text(every, has_aim=False))
        st.caption("Shares are of those who had a verdict. A range stands where a count would single out a few.")


def blanks(figures: Robustness | None) -> None:
    _heading(figures)
    if figures and figures.blanking:
        show_table(wording.blanking_table(figures.blanking), wording.blanking_text(figures.blanking))
    elif figures:
        st.markdown("There are too few patients to report on.")
