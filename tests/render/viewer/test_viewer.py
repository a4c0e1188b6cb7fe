import io
import re
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from tests.browser import new_tab
from tests.render.viewer.driving import (
    DISTANCE,
    FOCAL_LENGTH,
    MIDDLE,
    RADIUS,
    number,
    place_at,
    place_shown,
    seen,
    settle,
    show,
)
from tests.render.viewer.readouts import check_readouts
from tests.render.worlds import colour, pixels
from tests.support import make_world
from worldgen.core.fields import FIELDS
from worldgen.dataset import Dataset, stored_fields
from worldgen.render.layers import has_months, layers_of
from worldgen.render.layers.palettes import CLASS_COLOURS
from worldgen.render.viewer import write_viewer
from worldgen.render.viewer.description import describe
from worldgen.render.viewer.packing import fitted, packed_pictures
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import Grid

PANELS = "#controls", "#legend", "#readout", "#buttons"


def degrees_apart(one, other):
    return np.degrees(np.linalg.norm(from_lat_lon(*one) - from_lat_lon(*other)))


def box(page, selector):
    """Left, top, right and bottom."""
    found = page.locator(selector).bounding_box()
    return found["x"], found["y"], found["x"] + found["width"], found["y"] + found["height"]


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def test_the_keys_work_before_any_click(page):
    page.wait_for_selector("#notice", state="hidden")
    page.evaluate("document.activeElement.blur()")
    show(page)
    page.keyboard.press("ArrowUp")
    assert place_shown(page) == pytest.approx([np.degrees(40 / RADIUS), 0], abs=0.02)
    assert page.is_visible("#marker")


def test_it_draws_every_layer_and_month(page, world):
    def picture():
        settle(page)
        shot = page.screenshot(style="#panels { visibility: hidden }")
        return pixels(Image.open(io.BytesIO(shot)).convert("RGB"))[12:42, 40:70]

    page.set_viewport_size({"width": 440, "height": 220})  # few pixels to shade
    show(page)
    page.click("#more")
    pictures = []
    for layer, month in [
        *((name, 0) for name in layers_of(world)),
        ("precipitation", 7),
        ("satellite", 1),
    ]:
        page.select_option("#layer", layer)
        assert page.is_enabled("#month") == has_months(layer)
        if month:
            page.fill("#month", str(month))
        page.wait_for_selector(f'#globe[data-shown="{layer} {month}"]')
        pictures.append(picture())
        assert page.is_visible("#legend") == (layer != "satellite")
        assert page.is_visible("#flow") == (layer in ("winds", "currents"))
    for overlay in ("#clouds", "#graticule"):
        page.check(overlay)
        pictures.append(picture())
    assert all(each.mean() > 20 and each.std() > 5 for each in pictures)
    assert len({each.tobytes() for each in pictures}) == len(pictures)


def test_a_locked_planet_is_lit_by_its_own_star(browser, viewer_file, world, tmp_path):
    config = world.config.replace("tidally_locked = false", "tidally_locked = true")
    star = describe(Dataset(config, stored_fields(world)), [], 8)["star"]
    text = viewer_file.read_text("utf-8").replace('"star":null', f'"star":{star}')
    (tmp_path / "locked.html").write_text(text, "utf-8")
    with new_tab(browser) as tab:
        page, light = tab.open(tmp_path / "locked.html"), {}
        for layer, lon in (("satellite", 0), ("satellite", 180), ("relief", 180)):
            show(page, layer, lon=lon)
            light[layer, lon] = seen(page).mean()
    assert light["satellite", 180] < 0.6 * light["satellite", 0]
    assert light["relief", 180] > 120  # a chart has no night


def test_the_readout_and_the_picture_match_the_file(page, world):
    koppen, grid = world["koppen"].ravel(), Grid(world.resolution)
    uniform = (koppen[grid.neighbours] == koppen[:, None]).all(axis=1)
    for face in range(6):
        # On land where the face has any.
        cell = face * grid.n**2 + (uniform * (1 + (koppen > 0))).reshape(6, -1)[face].argmax()
        lat, lon = (float(world[name].flat[cell]) for name in ("lat", "lon"))
        show(page, "temperature", 2 * face + 1, lat=lat, lon=lon, zoom=3)
        assert place_at(page, *MIDDLE) == pytest.approx([lat, lon], abs=0.011)
        kind = FIELDS["koppen"].classes[koppen[cell]]
        assert kind == "sea" or page.inner_text("#koppen").split()[0] == kind
        for name, tolerance in (("temperature", 0.051), ("precipitation", 0.51)):
            truth = world.field(name, 2 * face + 1).flat[cell]
            assert number(page, name) == pytest.approx(truth, abs=tolerance)
        assert page.locator("#chart rect").count() == 12
        show(page, "koppen", lat=lat, lon=lon, zoom=3)
        assert seen(page)[25, 25] == pytest.approx(colour(CLASS_COLOURS["koppen"][kind]), abs=45)


def test_the_readout_agrees_with_sample_and_with_itself(page, world):
    check_readouts(page, world)


def test_the_pointer_reads_the_place_under_it(page):
    show(page)
    near, east, north = from_lat_lon(12, 25)
    x, y = np.array([east, -north]) * FOCAL_LENGTH / (1 + DISTANCE - near) + MIDDLE
    assert place_at(page, x, y) == pytest.approx([12, 25], abs=0.02)


@pytest.mark.parametrize(("lat", "zoom"), [(0, 1), (-58, 1), (90, 1), (-89, 8)])
def test_the_ground_follows_a_drag_even_at_a_pole(page, lat, zoom):
    for (x, y), (right, down) in [((0, -70), (90, 0)), ((30, 70), (-60, -110))]:
        show(page, lat=lat, lon=20, zoom=zoom)
        x, y = MIDDLE[0] + x, MIDDLE[1] + y
        held = place_at(page, x, y)
        page.mouse.down()
        page.mouse.move(x + right, y + down, steps=2)
        page.mouse.up()
        assert degrees_apart(place_shown(page), held) < 0.03
        assert page.is_hidden("#marker")
        if lat == 0:
            assert page.is_hidden("#north")


def test_north_can_be_turned_up_again(page):
    show(page, lat=80, heading=90)
    assert place_at(page, MIDDLE[0] - 30, MIDDLE[1])[0] > 83
    page.click("#north")
    assert place_at(page, MIDDLE[0], MIDDLE[1] - 30)[0] > 83


def test_the_wheel_and_two_fingers_zoom_about_their_place(page):
    def zoom():
        a, b = (place_at(page, MIDDLE[0] + x, MIDDLE[1]) for x in (-30, 30))
        return np.degrees(60 / RADIUS) / degrees_apart(a, b)

    show(page, lat=30)
    held = place_at(page, MIDDLE[0] + 170, MIDDLE[1] - 130)
    page.mouse.wheel(0, -200)
    page.wait_for_function("() => /zoom=(?!1.00)/.test(location.hash)")
    wheeled = float(page.url.split("zoom=")[1])
    assert wheeled > 1.3
    assert degrees_apart(place_shown(page), held) < 0.03
    assert degrees_apart(place_at(page, MIDDLE[0] + 170, MIDDLE[1] - 130), held) < 0.03
    assert zoom() == pytest.approx(wheeled, rel=0.01)
    touch = page.context.new_cdp_session(page)
    for kind, gaps in (("touchStart", (-40, 40)), ("touchMove", (-80, 80)), ("touchEnd", ())):
        fingers = [{"x": MIDDLE[0] + gap, "y": MIDDLE[1]} for gap in gaps]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert zoom() == pytest.approx(2 * wheeled, rel=0.02)


def test_the_readout_keeps_up_when_the_globe_moves_under_the_pointer(page):
    show(page)
    place_at(page, *MIDDLE)
    show(page, lat=40, lon=50)
    assert place_shown(page) == [40, 50]


def test_a_tap_is_marked_and_the_mark_stays_on_the_ground(page):
    show(page)
    page.touchscreen.tap(MIDDLE[0] + 50, MIDDLE[1])
    tapped = place_shown(page)
    page.keyboard.press("ArrowRight")
    settle(page)
    left, top, right, bottom = box(page, "#marker")
    # The key turns the globe by 40 pixels. A ray meets the sphere by the law of sines.
    rays = np.arctan(np.array([50, 40]) / FOCAL_LENGTH)
    arc = np.subtract(*(np.arcsin((1 + DISTANCE) * np.sin(rays)) - rays))
    x = MIDDLE[0] + FOCAL_LENGTH * np.sin(arc) / (1 + DISTANCE - np.cos(arc))
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((x, MIDDLE[1]), abs=0.25)
    assert place_shown(page) == tapped


@pytest.mark.parametrize(("width", "height"), [(375, 667), (667, 331)])
def test_on_a_phone_the_panels_fold_close_and_keep_apart(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    show(page, "koppen", zoom=5)
    page.touchscreen.tap(width / 2, height / 2)
    settle(page)
    middle = width / 2 - 90, height / 2 - 60, width / 2 + 90, height / 2
    assert not [found for panel in PANELS if overlap(found := box(page, panel), middle)]
    assert page.is_hidden("#month")
    for button in page.locator(".fold[aria-expanded=false]").element_handles():
        button.tap()
    assert page.is_visible("#month")
    assert page.is_visible("#keys")
    boxes = [box(page, panel) for panel in PANELS]
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    assert all(min(each) >= 0 and each[2] <= width and each[3] <= height for each in boxes)
    assert page.locator("#chart text").first.bounding_box()["height"] >= 10
    page.tap("#close")
    settle(page)
    assert page.is_hidden("#readout")


def test_the_chart_has_units_and_dark_lines_a_pale_ground(page):
    show(page, "plates")
    place_at(page, *MIDDLE)
    assert {"°C", "mm a month"} <= set(page.locator("#chart text").all_text_contents())
    swatch = Image.open(io.BytesIO(page.locator("#keys i").first.screenshot())).convert("L")
    assert swatch.getextrema()[1] > 150


def test_a_bookmark_keeps_the_overlays_and_the_mark(page):
    show(page, "relief", lat=12, zoom=2)
    for overlay in ("#clouds", "#graticule"):
        page.check(overlay)
    page.mouse.click(*MIDDLE)
    page.wait_for_function("() => location.hash.includes('pin')")
    settle(page)
    before = seen(page)
    page.reload()
    page.wait_for_selector('#globe[data-shown="relief 0"]')
    settle(page)
    assert page.is_checked("#clouds")
    assert page.is_checked("#graticule")
    assert place_shown(page) == [12, 0]
    assert abs(seen(page) - before).mean() < 1


def test_the_file_names_no_other_file(viewer_file):
    text = viewer_file.read_text(encoding="utf-8")
    assert "://" not in text
    assert re.findall(r'(?:src|href)="([^"]*)"', text) == ["data:,"]


def test_pictures_lose_quality_only_to_fit_their_room():
    images = {"noise": Image.effect_noise((200, 100), 30)}
    best = len((texts := packed_pictures(images))["noise"])
    assert len(fitted(texts, images, best)["noise"]) == best
    assert len(fitted(texts, images, best // 2)["noise"]) <= best // 2


def test_a_moon_has_no_halo_no_sea_and_no_weather(browser, page, tmp_path):
    moon = make_world(preset="moon", resolution=24)
    write_viewer(moon, tmp_path / "moon.html")
    lowest = [float(moon[name].flat[moon["elevation"].argmin()]) for name in ("lat", "lon")]

    def beside_the_limb(page):
        show(page, pin="{}_{}".format(*lowest))
        clip = {"x": MIDDLE[0] - 20, "y": 24, "width": 40, "height": 12}  # the disc begins at 38
        return Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("L").getextrema()[1]

    assert beside_the_limb(page) > 20
    with new_tab(browser) as tab:
        airless = tab.open(tmp_path / "moon.html")
        assert beside_the_limb(airless) < 6
        assert number(airless, "height") == pytest.approx(moon["elevation"].min(), abs=1)
        assert airless.locator("dt").all_inner_texts() == ["Height", "Rock", "Temperature"]
        assert not {"Winds", "Currents", "Biomes"} & set(
            airless.locator("option").all_inner_texts()
        )
    assert tab.errors == []
