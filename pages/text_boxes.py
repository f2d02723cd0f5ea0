"""Streamlit copies the whole session for each text box, to look up one key, so a form takes quadratic time.

There is no public way round it; requirements.txt pins the version whose insides this changes.
"""

from types import SimpleNamespace

from streamlit.elements.widgets import text_widgets
from streamlit.runtime.state import get_session_state


def look_up_without_copying() -> None:
    text_widgets.get_session_state = lambda: SimpleNamespace(filtered_state=get_session_state())  # type: ignore
