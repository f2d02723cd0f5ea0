"""One patient: their values on the left, and on the right a risk, whether to trust it, and why."""

import streamlit as st

from pages.clinic.changes import page_finished, page_started
from pages.clinic.entry import show_entry
from pages.clinic.result import show_result
from pages.clinic.start import show_start
from pages.clinic.worklist_strip import worklist_strip
from pages.widgets.current_patient import current_form, patient_serial
from pages.widgets.model import current_model

page_started()
model = current_model()
form = current_form(model)
worklist_strip(model)
with st.container(key="patient_page"):
    with st.container(gap="xsmall"):
        show_start(model, form)
    with st.container(key="entry"):
        inputs = show_entry(model, form)
    with st.container(key=f"panel_{patient_serial()}"):  # a panel of its own for each patient starts at its top
        show_result(inputs)
page_finished()
