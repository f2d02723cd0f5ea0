"""The model that this server shows. All sessions share it, so nothing of a patient may be kept in it."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import InputError
from pages.widgets.basics import settings
from pages.widgets.sign_in import lacks_admission


def current_model() -> Any:
    if lacks_admission():  # a page's script, run by itself, has not passed the login
        raise InputError("Sign in to use the model.")
    return _loaded(settings().model)


@st.cache_resource(show_spinner=False)
def _loaded(folder: Path) -> Any:
    from core.model.folder import load_model  # the self-check starts without it

    return load_model(folder)
