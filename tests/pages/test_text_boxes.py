from streamlit.elements.widgets import text_widgets
from streamlit.runtime.state import SafeSessionState, get_session_state
from streamlit.testing.v1 import AppTest

from pages.text_boxes import look_up_without_copying

FORM = """
import streamlit as st
st.session_state.setdefault("emptied", None)
st.text(repr([st.text_input(key, "default", key=key) for key in ("emptied", "untouched", "typed")]))
"""


def test_boxes_hold_the_same_values_and_copy_nothing(monkeypatch):
    copies, copy = [], SafeSessionState.filtered_state.fget
    monkeypatch.setattr(SafeSessionState, "filtered_state", property(lambda state: copies.append(1) or copy(state)))
    monkeypatch.setattr(text_widgets, "get_session_state", get_session_state)

    def typed_into():
        copies.clear()
        app = AppTest.from_string(FORM, default_timeout=60).run()
        return app.text_input("typed").set_value("7").run().text[0].value, len(copies)

    values, usual_copies = typed_into()
    look_up_without_copying()
    assert typed_into() == (values, usual_copies - 6)
    assert values == "[None, 'default', '7']"
