"""Changing page with a patient on the form, against a bare app with the same widgets and as many charts."""

from benchmarks.browser import TURNS, against_bare, bare_twin, census, chromium, open_page, seconds_to_draw, visit
from benchmarks.server import served
from benchmarks.timing import Comparison

PAGES = ("Worklist", "Spectra", "Rankings", "Validation", "Robustness", "Diabetes self-check", "Patient")


def run() -> list[Comparison]:
    with served() as (url, _), chromium() as browser:
        ours, widgets = visit(browser, url), {}
        seconds_to_draw(ours, ours.get_by_role("button", name="Higher risk").click)
        for title in PAGES:
            open_page(ours, title)
            widgets[title] = census(ours)
        with bare_twin(browser, widgets) as bare:
            open_page(bare, PAGES[-1])
            rounds = [[(open_page(ours, title), open_page(bare, title)) for title in PAGES] for _ in range(TURNS)]
    by_page = zip(PAGES, zip(*rounds, strict=True), strict=True)
    return [result for title, turns in by_page for result in against_bare(f"Opening {title}", turns)]
