"""Streamlit keeps the description of every widget that a session ever drew, with its callback and arguments.

Each patient has widgets of their own, so a session would grow with every patient, and hold on to earlier ones' values.
There is no public way to drop them; requirements.txt pins the version whose insides this reads.
"""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

STALE = "stale_widgets"
GRACE = 4  # runs: a value typed just before a change of page arrives after its widget has gone


def forget_stale_widgets() -> None:
    """Drop each widget that has been off the page for some runs, unless it is one that keeps its value."""
    if (run := get_script_run_ctx()) is None:
        return
    before, stale = st.session_state.get(STALE, {}), {}
    with run.session_state._lock:
        state = run.session_state._state
        described, keys = state._new_widget_state.widget_metadata, state._key_id_mapper
        in_use = {*state._new_widget_state.states, *state._old_state, *state._persist_tracker._scopes}
        for widget in described.keys() - in_use:
            description, runs = before.get(widget, (None, 0))
            if description is not described[widget]:  # it was drawn since
                stale[widget] = described[widget], 1
            elif runs < GRACE:
                stale[widget] = description, runs + 1
            else:
                del described[widget]
                key = keys.id_key_mapping.pop(widget, None)
                if key and keys.get_id_from_key(key) == widget:
                    del keys._key_id_mapping[key]
    st.session_state[STALE] = stale
