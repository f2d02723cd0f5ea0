"""The patient on the patient page. They live in this visitor's session alone, and outlast a change of page."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from core.clinical.form import Form, System
from core.clinical.patients import Patients
from core.model.risk_model import RiskModel

FORM, SERIAL, SYSTEM = "patient_form", "patient_serial", "patient_unit_system"


def current_patient(model: RiskModel) -> Patients | None:
    """One row; None while the form is empty or unconfirmed. The model may still refuse this patient."""
    form = current_form(model)
    return form.patient if form.cells and is_confirmed(model, form) else None


def open_patient(
    patient: Patients, typed: Mapping[str, str] | None = None, fictional: bool = False, warnings: tuple[str, ...] = ()
) -> None:
    """Replace the whole form with one row, such as `patients.take([row])`, keeping its id and units.

    `typed` gives the row's cells as written, by field name, so that an invalid cell or a "<0.01" shows as it was.
    `warnings` are shown beside the result. Only a fictional patient needs no confirmation.
    """
    form = Form.of(patient, typed or {}, preferred_system())
    start_form(replace(form, fictional=fictional, warnings=warnings))


def current_form(model: RiskModel) -> Form:
    if FORM not in st.session_state:
        st.session_state[FORM] = Form.empty(model.fields)
    return st.session_state[FORM]


def start_form(form: Form) -> None:
    st.session_state[FORM] = form
    st.session_state[SERIAL] = patient_serial() + 1


def patient_serial() -> int:
    """Changes with each patient. It is part of every widget's key, so no widget can carry a value to the next one."""
    return st.session_state.get(SERIAL, 0)


def preferred_system() -> System:
    return st.session_state.get(SYSTEM, "Conventional")


def is_confirmed(model: RiskModel, form: Form) -> bool:
    return form.confirmed or form.fictional or not model.study.confirmation
