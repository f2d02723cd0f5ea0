"""Previous and next, above a patient who was opened from the worklist."""

import numpy as np
import streamlit as st

from core.model.risk_model import RiskModel
from pages.clinic.worklist_state import PAGE, ROWS_PER_PAGE, Desk, current_desk, open_row
from pages.widgets.basics import plain


def worklist_strip(model: RiskModel) -> None:
    desk = current_desk()
    place = st.empty()  # always there, so that what follows keeps its position on the page
    if desk is None or not desk.is_open:
        return
    position = _position(desk)
    with place.container(horizontal=True, vertical_alignment="center", key="worklist_strip"):
        if position is None:
            where = "No longer in the filtered list"
        else:
            where = f"{position + 1:,} of {len(desk.order):,}"
            for label, step in (("Previous", -1), ("Next", 1)):
                at_end = not 0 <= position + step < len(desk.order)
                st.button(label, key=f"worklist_{label}", on_click=_step, args=(model, step), disabled=at_end)
        st.page_link("clinic/worklist.py", label="Back to the list", icon=":material/list:")
        st.markdown(f"{where} · {plain(desk.worklist.name)}. Changes made here do not reach the list.", width="content")


def _position(desk: Desk) -> int | None:
    return next(iter(np.flatnonzero(desk.order == desk.opened).tolist()), None)


def _step(model: RiskModel, step: int) -> None:
    desk = current_desk()
    if desk and (position := _position(desk)) is not None and 0 <= position + step < len(desk.order):
        open_row(model, desk, int(desk.order[position + step]))
        st.session_state[PAGE] = (position + step) // ROWS_PER_PAGE + 1
