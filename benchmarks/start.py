"""From the command to the first usable page, against a Streamlit app that only imports torch."""

from benchmarks.browser import NEAR_BARE, chromium, served_script, visit
from benchmarks.server import served
from benchmarks.timing import Comparison, side_by_side

TORCH_ALONE = "import streamlit as st\nimport torch\nst.title('Ready')"


def run() -> list[Comparison]:
    with chromium() as browser:

        def ours() -> None:
            with served() as (url, _), visit(browser, url) as page:
                page.get_by_role("textbox", name="Creatinine").wait_for()
                page.get_by_text("No patient yet").first.wait_for()

        def torch_alone() -> None:
            with served_script(TORCH_ALONE) as url:
                visit(browser, url).close()

        started, floor = side_by_side(ours, torch_alone)
    what, detail = "Start to the patient form ÷ an app that imports torch", f"{started:.1f} s against {floor:.1f} s"
    return [Comparison(what, started / floor, at_most=NEAR_BARE, detail=detail)]
