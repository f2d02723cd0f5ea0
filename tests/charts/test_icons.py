from xml.etree import ElementTree

import pytest

from core.charts.icons import hundred_icons, in_hundred


@pytest.mark.parametrize("affected", [0, 17, 100])
def test_the_affected_are_solid_and_the_others_hollow(affected):
    solid, hollow = ElementTree.fromstring(hundred_icons(affected, "words")).iter("path")
    assert (solid.get("d").count("M"), hollow.get("d").count("M")) == (affected, 100 - affected)
    assert hollow.get("fill") == "none" != solid.get("fill")


def test_the_description_stays_text():
    picture = ElementTree.fromstring(hundred_icons(5, '"><img>\n\n![x](y)')).find("svg")
    assert picture.get("aria-label") == '"><img> ![x](y)'


def test_no_risk_is_drawn_as_certain():
    assert [in_hundred(risk) for risk in (0.0001, 1 / 6, 0.9999)] == [1, 17, 99]
