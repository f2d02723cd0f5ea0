"""The dashboard: `streamlit run app.py`, or `riskquorum serve` for its options."""

import streamlit as st

from pages.server import lifespan, prepare_server, show_fault

# As a plain script beside a pages/ folder, this file could be skipped by a deep link.
app = st.App("pages/navigation.py", middleware=prepare_server(), lifespan=lifespan, on_script_error=show_fault)
