"""Names, the search, the ruler, the keys and the tilted camera."""

from urllib.parse import parse_qs

import numpy as np
import pyproj
import pytest

from tests.render.viewer.driving import (
    DISTANCE,
    FOCAL_LENGTH,
    MIDDLE,
    number,
    place_at,
    place_shown,
    search,
    settle,
    show,
)
from worldgen.gazetteer import Gazetteer
from worldgen.people.society import people_of
from worldgen.sphere.geometry import dot, east_north, from_lat_lon, to_lat_lon

RECORD_TEXT = """() => {
    const drawing = CanvasRenderingContext2D.prototype, {clearRect, fillText} = drawing;
    if (window.written) return;
    window.written = [];
    drawing.clearRect = function (...box) { written.length = 0; clearRect.apply(this, box); };
    drawing.fillText = function (...text) { written.push(text[0]); fillText.apply(this, text); };
}"""


def names_drawn(page, **view):
    page.evaluate(RECORD_TEXT)
    show(page, "relief", **{"names": 1} | view)
    return {name.upper() for name in page.evaluate("written")}


def view_in_address(page):
    page.wait_for_function("() => /zoom=[\\d.]+$/.test(location.hash)")
    return {key: values[0] for key, values in parse_qs(page.url.partition("#")[2]).items()}


def test_names_are_the_gazetteers_and_smaller_ones_come_with_the_zoom(page, world):
    features = {each.name.upper(): each for each in (*Gazetteer(world), *people_of(world).towns)}
    lat, lon = to_lat_lon(next(Gazetteer(world).of("peak")).point)
    far, near = (names_drawn(page, lat=lat, lon=lon, zoom=zoom) for zoom in (1, 4))
    assert min(len(far), len(near - far)) >= 4
    sizes = [np.median([features[name].size for name in names]) for names in (far, near)]
    assert sizes[1] < sizes[0] / 1.5
    assert not names_drawn(page, names=0)


@pytest.mark.parametrize("kind", ["peak", "ocean", "lake", "town"])
def test_a_name_is_found_in_any_case_and_the_readout_has_it(page, world, kind):
    feature = people_of(world).towns[0] if kind == "town" else next(Gazetteer(world).of(kind))
    show(page)
    search(page, feature.name.upper())
    assert place_shown(page) == pytest.approx(to_lat_lon(feature.point), abs=0.011)
    assert page.inner_text("#name") == feature.name
    assert page.is_visible("#marker")


@pytest.mark.parametrize("text", ["-12.5, 30", "12.5S 30e", "30°E 12°30'S", "12.5s30E"])
def test_coordinates_are_found_as_people_write_them(page, text):
    show(page)
    search(page, text)
    assert place_shown(page) == [-12.5, 30]


@pytest.mark.parametrize("text", ["95, 10", "10N 20S", "<b>qqq"])
def test_a_search_for_nothing_says_so(page, text):
    show(page)
    page.fill("#search", text)
    page.wait_for_selector("#results :text('No such name')")
    page.keyboard.press("Escape")
    assert page.is_hidden("#results")


def test_the_ruler_adds_up_great_circles(page, world):
    show(page, lat=40)
    pixels = (350, 250), (560, 420), (450, 500)
    lat, lon = np.transpose([place_at(page, *pixel) for pixel in pixels])
    sphere = pyproj.Geod(a=world.radius_km, f=0)
    page.click("#measure")
    for pixel in pixels:
        page.mouse.click(*pixel)
    assert number(page, "length") == pytest.approx(sphere.line_length(lon, lat), abs=4)
    page.click("#step-back")
    assert number(page, "length") == pytest.approx(sphere.line_length(lon[:2], lat[:2]), abs=3)
    page.keyboard.press("Escape")
    assert page.is_hidden("#ruler")


def test_a_control_that_was_clicked_leaves_the_arrow_keys_to_the_globe(page):
    show(page, "temperature")
    page.click("#month")
    month = page.input_value("#month")
    page.keyboard.press("ArrowRight")
    assert (page.input_value("#month"), place_shown(page)[1] > 5) == (month, True)
    page.focus("#month")  # as by the tab key
    page.keyboard.press("ArrowRight")
    assert int(page.input_value("#month")) == int(month) + 1


def test_the_right_button_the_keys_and_two_fingers_tilt(page):
    show(page, zoom=4)
    page.mouse.move(*MIDDLE)
    page.mouse.down(button="right")
    page.mouse.move(MIDDLE[0] + 50, MIDDLE[1] - 100)
    page.mouse.up(button="right")
    page.keyboard.press("Shift+ArrowUp")
    touch = page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), *(("touchMove", y) for y in (10, 20, 60))):
        fingers = [{"x": MIDDLE[0] + gap, "y": MIDDLE[1] - rise} for gap in (-60, 60)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("() => /tilt=[45]/.test(location.hash)")
    view = view_in_address(page)
    assert (view["heading"], view["zoom"]) == ("15.0", "4.00")


def test_a_tilted_mountain_stands_where_its_height_puts_it(page, world):
    """A summit is projected here by the pinhole camera's formula, and the pointer must find it."""
    cell = (world["elevation"] * (world["ice_thickness"] == 0)).argmax()
    lat, lon, metres = (float(world[name].flat[cell]) for name in ("lat", "lon", "elevation"))
    show(page, "relief", lat=lat, lon=lon, zoom=12, tilt=60, pin=f"{lat}_{lon}")
    factor = float(page.inner_text("#exaggeration").split()[-1])
    distance, summit, tilt = DISTANCE / 12, from_lat_lon(lat, lon), np.radians(60)
    # The camera looks at the mean height of the middle and of four points round it.
    around = [summit + way * distance * axis for axis in east_north(summit) for way in (-0.1, 0.1)]
    ring = np.transpose(around) / np.sqrt(dot(around[0], around[0]))
    level = (metres + world.sample("elevation", *to_lat_lon(ring)).clip(0).sum()) / 5
    rise = factor * (metres - level) / (1000 * world.radius_km)
    y = MIDDLE[1] - FOCAL_LENGTH * rise * np.sin(tilt) / (distance - rise * np.cos(tilt))
    assert MIDDLE[1] - y > 2
    marker = page.locator("#marker").bounding_box()
    assert marker["y"] + marker["height"] / 2 == pytest.approx(y, abs=1)
    page.keyboard.press("Escape")
    settle(page)
    assert place_at(page, MIDDLE[0], y) == pytest.approx([lat, lon], abs=0.06)
