"""One patient: their values on the left, and on the right a risk, whether to trust it, and why."""

import streamlit as st

from core.paths import ASSETS
from pages.clinic.entry import show_entry
from pages.clinic.inputs import hide_while_edited
from pages.clinic.result import show_result
from pages.clinic.start import show_start
from pages.clinic.worklist_strip import worklist_strip
from pages.widgets.current_patient import current_form, patient_serial
from pages.widgets.model import current_model

model = current_model()
form = current_form(model)
worklist_strip(model)
st.html(ASSETS / "patient.css")
with st.container(key="patient_page"):
    with st.container(gap="xsmall"):
        show_start(model, form)
    with st.container(key="entry"):
        assessed = show_entry(model, form)
    # A panel of its own for each patient starts scrolled to the top.
    with st.container(key=f"panel_{patient_serial()}"), st.container(key="result", gap="xsmall"):
        show_result(model, form)
# Last, so that the result is in place before it is shown again.
hide_while_edited("entry", "result", assessed)
