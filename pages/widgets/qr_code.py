"""The QR code that takes an audience to the self-check."""

import io

import segno
import streamlit as st

from pages.widgets.basics import settings


def show_qr_code(width: int = 260) -> None:
    """Shows nothing on a server that phones cannot reach."""
    if url := settings().self_check_url:
        picture = io.BytesIO()
        segno.make_qr(url, error="m").save(picture, kind="png", scale=16)
        st.image(picture, width=width, alt=f"QR code for {url}")
        st.markdown(f"Scan the code, or open `{url}`")
