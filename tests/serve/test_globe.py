import numpy as np
import pytest

from tests.browser import browser, new_tab  # noqa: F401
from tests.render.viewer.driving import MIDDLE, number, place_at, seen, show
from worldgen.render.viewer import write_viewer

# ruff: noqa: F811 (the fixture's name)


def sharpness(picture):
    return abs(np.diff(picture, 2, axis=0)).mean()


def test_the_served_globe_sharpens_down_to_the_valleys(browser, address, world, peak, tmp_path):
    view = {"lat": peak[0], "lon": peak[1]}
    write_viewer(world, tmp_path / "offline.html")
    with new_tab(browser) as tab:
        page = tab.open(tmp_path / "offline.html")
        show(page, "relief", zoom=12, **view)
        offline = seen(page, 400)

        page.goto(address)
        show(page, "relief", zoom=12, **view)
        served = seen(page, 400)
        assert sharpness(served) > 1.5 * sharpness(offline)
        assert np.corrcoef(served.sum(axis=2).ravel(), offline.sum(axis=2).ravel())[0, 1] > 0.5

        show(page, "relief", zoom=600, **view)
        assert page.inner_text("#distance") == "2 km"
        assert sharpness(seen(page, 400)) > 0.5 * sharpness(offline)  # at 50 times its zoom
        with page.expect_response("**/globe/place?*") as asked:
            place_at(page, *MIDDLE)
        height = asked.value.json()["height"]
        assert height == pytest.approx(world.sample("elevation", *peak, detail_m=38.2), abs=5)
        page.wait_for_function(f"() => height.textContent.startsWith('{round(height):,} ')")
        assert number(page, "height") == round(height)
    assert (tab.errors, tab.requests) == ([], [])


def test_an_open_tab_starts_again_when_another_server_has_its_port(browser, address):
    with new_tab(browser) as tab:
        page = tab.page
        page.goto(address)
        show(page, "relief")
        page.evaluate("document.querySelector('meta[name=session]').content = 'earlier'")
        with page.expect_event("load"):
            page.evaluate("location.hash = 'layer=relief&zoom=12'")
        assert page.get_attribute("meta[name=session]", "content") != "earlier"
