"""The self-check's questions. Answers live in the visitor's session and nowhere else."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from core.clinical.field import Unit
from core.clinical.units import find_unit
from core.diabetes.body_sizes import BOXES, METRIC, SYSTEMS, Typed, cell, converted
from core.diabetes.questionnaire import FIELDS

CHOICES = {
    "active": "Are you physically active for at least 30 minutes on a usual day? Work and walking count.",
    "vegetables": "Do you eat vegetables, fruit or berries every day?",
    "bp_medication": "Have you ever taken medicine for high blood pressure regularly?",
    "high_glucose": "Has a test ever shown that your blood sugar was high? Count check-ups, illness and pregnancy.",
}
RELATIVES = {
    "none": "No",
    "first_degree": "Yes: a parent, brother, sister or child",
    "second_degree": "Yes, but only a grandparent, aunt, uncle or first cousin",
}
NOT_FOR = {
    "I have diabetes": "This check is not for you: it estimates the chance of getting diabetes. Your doctor or "
    "diabetes nurse can advise you on your care.",
    "I am pregnant": "This check is not for you while you are pregnant. Ask your midwife or doctor about a test for "
    "diabetes in pregnancy.",
}
FOR_ADULTS = "This check is not for you: it is for people aged 18 or over. If you are worried, talk to a doctor."
HOW_TO_MEASURE = (
    "Stand, breathe out gently, and hold a tape around your bare waist, below the ribs and about level with your "
    "navel. Do not use your trouser size."
)


class Filled(NamedTuple):
    table: pd.DataFrame  # one row, as typed
    still_open: list[str]  # questions that are not in the table
    problem: str
    length: Unit
    mass: Unit


def _key(name: str) -> str:
    return f"self_check_{name}"


def _choose(name: str, question: str, options: dict[str, str], horizontal: bool = True) -> str | None:
    return st.radio(
        question, options, None, options.__getitem__, _key(name), horizontal=horizontal, persist_state="session"
    )


def _type(name: str, label: str, decimals: bool = False, disabled: bool = False) -> str:
    # A number box would drop the comma of 86,7 and keep the last good value under a bad one. The phone type brings up
    # the keypad, which on some phones has no decimal mark.
    text = st.text_input(
        label, max_chars=12, key=_key(name), type="default" if decimals else "phone", autocomplete="off",
        placeholder="", icon="", live=True, disabled=disabled, persist_state="session",
    )  # fmt: skip
    return (text or "").strip()


def _typed(system: str, size: str) -> Typed:
    return tuple((st.session_state.get(_key(box.name)) or "").strip() for box in BOXES[system][size])


def _switch_units() -> None:
    """Show the sizes in the other system. Their first spelling is kept, so that rounding cannot move the score."""
    system = st.session_state[_key("units")]
    (earlier,) = set(SYSTEMS) - {system}
    for size, boxes in BOXES[system].items():
        original = _cell(earlier, size)
        shown = converted(original, size, system)
        st.session_state[_key(f"exact_{size}")] = {(system, shown): original} if any(shown) else {}
        st.session_state.update({_key(box.name): text for box, text in zip(boxes, shown, strict=True)})


def _cell(system: str, size: str) -> str:
    typed = _typed(system, size)
    return st.session_state.get(_key(f"exact_{size}"), {}).get((system, typed)) or cell(typed, size, system)


def _size(system: str, size: str) -> str:
    unmeasured = size == "waist" and st.session_state.get(_key("no_tape"), False)
    with st.container(horizontal=True, wrap=False):
        for box in BOXES[system][size]:
            _type(box.name, box.label, decimals=box.unit == "in", disabled=unmeasured)
    return _cell(system, size)


def clear_answers() -> None:
    """Emptied one by one: the browser keeps showing a value whose key was only deleted."""
    boxes = ["age", *(box.name for sizes in BOXES.values() for of_size in sizes.values() for box in of_size)]
    st.session_state.update({_key(name): "" for name in boxes})
    st.session_state.update({_key(name): None for name in ("applies", "sex", "family_history", *CHOICES)})
    st.session_state.update({_key(f"exact_{size}"): {} for size in BOXES[METRIC]})
    st.session_state[_key("no_tape")] = False


def ask() -> Filled | None:
    """Draw the questions. None means that the check is not for this person, who has been told so."""
    applies = {answer: answer for answer in ("Neither", *NOT_FOR)}
    condition = _choose("applies", "Do you have diabetes, or are you pregnant?", applies, horizontal=False)
    if condition in NOT_FOR:
        st.info(NOT_FOR[condition])
        return None

    age = _type("age", "Your age in years")
    # One digit is usually half of an age, so it must not fold the form away.
    if len(age) == 2 and age.isdecimal() and int(age) < 18:
        st.info(FOR_ADULTS)
        return None
    row = {"age": age, "sex": _choose("sex", "Your sex at birth", {"female": "Female", "male": "Male"})}

    system = st.radio(
        "Units", SYSTEMS, key=_key("units"), horizontal=True, on_change=_switch_units, persist_state="session"
    )
    row |= {size: _size(system, size) for size in BOXES[system]}
    st.caption(HOW_TO_MEASURE)
    no_tape = st.checkbox("I cannot measure my waist now", key=_key("no_tape"), persist_state="session")
    if no_tape:
        del row["waist"]

    row |= {name: _choose(name, question, {"yes": "Yes", "no": "No"}) for name, question in CHOICES.items()}
    relatives = "Has a blood relative been diagnosed with diabetes, type 1 or type 2?"
    row["family_history"] = _choose("family_history", relatives, RELATIVES, horizontal=False)

    length, mass = (find_unit(FIELDS[size], BOXES[system][size][0].unit) for size in ("waist", "weight"))
    assert length and mass
    problem = "Give your height as whole feet, and inches from 0 to 11" if " ft " in str(row["height"]) else ""
    return Filled(pd.DataFrame([row]), ["diabetes or pregnancy"] * (condition is None), problem, length, mass)
