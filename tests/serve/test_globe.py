from math import pi

import numpy as np
import pytest

from tests.browser import browser, new_tab  # noqa: F401
from tests.render.viewer.driving import MIDDLE, number, place_at, seen, show
from tests.render.viewer.readouts import check_readouts

# ruff: noqa: F811 (the fixture's name)


@pytest.fixture(scope="module")
def shared_tab(browser, address):
    with new_tab(browser) as opened:
        opened.page.goto(address)
        yield opened


@pytest.fixture
def page(shared_tab):
    yield shared_tab.page
    assert (shared_tab.errors, shared_tab.requests) == ([], [])


def sharpness(picture):
    return abs(np.diff(picture, 2, axis=0)).mean()


def test_the_readout_agrees_with_sample_and_with_itself(page, world):
    check_readouts(page, world)


def test_the_served_globe_sharpens_down_to_the_valleys(page, world, peak):
    show(page, "relief", lat=peak[0], lon=peak[1], zoom=400)
    assert page.inner_text("#distance") == "2 km"
    assert sharpness(seen(page, 400)) > 2
    with page.expect_response("**/cells?*") as asked:
        place_at(page, *MIDDLE)
    level = int(asked.value.url.rpartition("level=")[2])
    pixel_m = 1000 * world.radius_km * pi / 2 / 255 / 2**level
    assert 20 < pixel_m < 60
    truth = world.sample("elevation", *peak, detail_m=pixel_m)
    row = "bedrock" if page.is_visible("#bedrock") else "height"
    assert number(page, row) == pytest.approx(truth, abs=1)


def test_an_open_tab_starts_again_when_another_server_has_its_port(browser, address):
    with new_tab(browser) as tab:
        page = tab.page
        page.goto(address)
        show(page, "relief")
        page.route("**/pictures/plates/**", lambda route: route.fulfill(status=409), times=1)
        with page.expect_event("load"):
            page.evaluate("location.hash = 'layer=plates'")
