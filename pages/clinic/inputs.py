"""The box or choice for one field, and the rule that hides a result while a box differs from what was assessed.

Streamlit sends a typed value only on Enter or on leaving the box, and answers later still. So the rule is CSS that
names what each input held when the result was made, and the browser applies it from the first keystroke.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import streamlit as st

from core.clinical.field import Field, Unit
from core.clinical.form import LONGEST_CELL
from pages.widgets.basics import plain

LONGEST_PAIR = 12  # letters that two buttons can hold in one column of the form


class Input(NamedTuple):
    key: str
    labels: Mapping[str, str] | None = None  # of a choice's options
    as_buttons: bool = False

    @property
    def value(self) -> str:
        return st.session_state.get(self.key) or ""

    @property
    def unchanged(self) -> str:
        """A CSS selector that matches while the input in the browser still holds this value."""
        value, labels = self.value, self.labels or {}
        if not self.as_buttons:
            return f".st-key-{self.key} [value={css_text(labels.get(value, value))}]"
        states = [f":nth-child({at})[aria-checked={str(name == value).lower()}]" for at, name in enumerate(labels, 1)]
        return f".st-key-{self.key} :is({','.join(states)})"


def css_text(text: str) -> str:
    return '"' + re.sub(r"[^\w .,]", lambda sign: f"\\{ord(sign[0]):06x} ", text) + '"'


def label_text(text: str) -> str:
    """A label is read aloud as written, so one that holds no Markdown is left without escapes."""
    return text if re.fullmatch(r"(?!\d+\))[^\W_]([^\W_]|[ ,()/%°–]|-(?=[^\W_]))*", text) else plain(text)


def field_label(field: Field, unit: Unit | None) -> str:
    return label_text(f"{field.label} ({unit.name})" if unit and unit.name else field.label)


def text_box(label: str, text: str, key: str, **options: Any) -> Input:
    # Without autocomplete="off" a browser would keep patients' values, and offer them for the next one.
    st.text_input(label, text[:LONGEST_CELL], LONGEST_CELL, key, autocomplete="off", **options)
    return Input(key)


def choice(label: str, labels: Mapping[str, str], key: str, chosen: str | None = None, **options: Any) -> Input:
    """One of the keys of `labels`, or none. A short pair is two buttons, and anything more is a list.

    `chosen` is a patient's answer, "" if unknown. It goes as the default, which every run sends. A value put in the
    session is sent once, and would be lost if that run were interrupted.
    """
    if len(labels) > 2 or sum(map(len, labels.values())) > LONGEST_PAIR:
        if chosen is not None:  # a list with a default has no button that clears it
            labels = {"": "Unknown", **labels}
        index = None if chosen is None else list(labels).index(chosen)
        st.selectbox(label, list(labels), index, labels.__getitem__, key, placeholder="", **options)
        return Input(key, labels)
    st.segmented_control(
        label, list(labels), default=chosen or None, format_func=lambda name: label_text(labels[name]), key=key,
        width="stretch", **options,
    )  # fmt: skip
    return Input(key, labels, as_buttons=True)


def hide_while_edited(inputs_key: str, result_key: str, assessed: list[Input]) -> None:
    """The keys are those of two containers."""
    unchanged = ",".join(one.unchanged for one in assessed) or "*"
    edited = f".st-key-patient_page:has(.st-key-{inputs_key} :is(input[type=text],[role=radio]):not({unchanged}))"
    result = f"{edited} .st-key-{result_key}"
    st.html(
        f"<style>{result}{{height:var(--rq-waiting);overflow:hidden;flex:none}}"
        f"{result}>div{{content-visibility:hidden;opacity:0}}{result}::before{{display:block}}</style>"
    )
