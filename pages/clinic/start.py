"""The ways to start a patient: an empty form, a fictional example or a FHIR bundle."""

import streamlit as st

from core.clinical.form import Form
from core.model.risk_model import Example, RiskModel
from pages.clinic.entry import show_units
from pages.clinic.fhir_import import forget_import, show_import
from pages.clinic.inputs import label_text
from pages.clinic.rule import reset_rule
from pages.widgets.basics import plain, settings
from pages.widgets.current_patient import preferred_system, start_form


def _new_patient(model: RiskModel) -> None:
    start_form(Form.empty(model.fields, preferred_system()))
    forget_import()
    reset_rule()


def _open_example(model: RiskModel, example: Example) -> None:
    start_form(Form.of_example(model.fields, example.title, example.values).with_system(preferred_system()))


def show_start(model: RiskModel, form: Form) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="patient_heading"):
        st.title(f"Risk of {plain(model.study.outcome)}")
        show_units(form)
        st.button("New patient", on_click=_new_patient, args=[model])
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="examples"):
        if model.examples:
            st.caption("Fictional examples:", width="content")
        for number, example in enumerate(model.examples):
            st.button(
                label_text(example.title),
                f"example_{number}",
                on_click=_open_example,
                args=[model, example],
                size="small",
            )
    if settings().fictional_only:
        st.caption("This demonstration takes no real patient: choose an example.")
    elif sum(bool(field.loinc) for field in model.fields) > 1:  # not for the age alone
        show_import(model)
