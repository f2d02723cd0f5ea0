"""The frame around every page."""

import pytest
from playwright.sync_api import expect

NOTICE = "research software, not a certified medical device"


def test_a_fresh_servers_first_request_may_be_a_deep_link(start_server, page, settle):
    page.goto(f"{start_server().url}/self-check")
    settle(page)
    expect(page).to_have_title("Diabetes self-check · RiskQuorum")
    expect(page.get_by_role("link", name="Worklist")).to_be_visible()
    expect(page.get_by_text(NOTICE)).to_have_count(1)


@pytest.mark.parametrize("path", ["", "patient"])
def test_the_patient_page_is_home_and_has_a_deep_link(server, page, settle, path):
    page.goto(f"{server.url}/{path}")
    settle(page)
    expect(page).to_have_title("Patient · RiskQuorum")
    expect(page.get_by_text("Page not found")).to_have_count(0)
