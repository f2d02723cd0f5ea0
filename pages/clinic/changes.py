"""How a widget's new value reaches the patient, and how much of the page is then drawn again."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.clinical.field import Field
from core.clinical.form import Form
from pages.widgets.basics import settings
from pages.widgets.current_patient import FORM, patient_serial

RESULT_FRAGMENT = "patient_result"
DRAWN, REWRITES = "patient_drawn", "patient_rewrites"


def _layout() -> tuple[object, ...]:
    """All that the page outside the result depends on. A value may arrive together with a click on another page."""
    form, run = st.session_state[FORM], get_script_run_ctx()
    return run and run.page_script_hash, patient_serial(), form.units


def page_started() -> None:
    st.session_state.pop(DRAWN, None)


def page_finished() -> None:
    st.session_state[DRAWN] = _layout()


def whole_page() -> None:
    """The callback of a widget outside the result. With none, it would not be drawn if a value arrived with it."""


def on_change(
    key: str, change: Callable[[Form, Any], Form], typing: bool = True, alone: bool = False
) -> dict[str, Any]:
    """A widget's options that apply `change` to the form, with the widget's new value.

    `alone` says that the change shows in no other widget of the form.
    """
    if typing and settings().fictional_only:
        return {"disabled": True}
    serial = patient_serial()

    def apply() -> None:
        if patient_serial() != serial:  # the value arrived together with the click that started the next patient
            return
        edit_form(change(st.session_state[FORM], st.session_state[key]))
        if alone and st.session_state.get(DRAWN) == _layout():
            st.rerun(RESULT_FRAGMENT)  # drawing forty boxes again would take longer than the assessment

    return {"on_change": apply}


def edit_form(form: Form) -> None:
    """A box whose unit changed gets a new key, so that its old text cannot be read in the new unit."""
    changed = [name for name, unit in form.units.items() if unit != st.session_state[FORM].units[name]]
    st.session_state.setdefault(REWRITES, Counter()).update(changed)
    st.session_state[FORM] = form


def cell_key(prefix: str, index: int, field: Field) -> str:
    return f"{prefix}_{index}_{patient_serial()}_{st.session_state.get(REWRITES, {}).get(field.name, 0)}"
