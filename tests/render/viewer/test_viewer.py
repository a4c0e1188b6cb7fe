import io
import re

import numpy as np
import pytest
from PIL import Image

from tests.browser import browser, tab  # noqa: F401
from tests.render.worlds import colour, pixels
from worldgen.cli import view
from worldgen.core.fields import FIELDS
from worldgen.render.layers import LAYERS
from worldgen.render.layers.palettes import CLASS_COLOURS
from worldgen.render.viewer.packing import packed_pictures
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon
from worldgen.sphere.grid import Grid

# ruff: noqa: F811 (the fixture's name)

MIDDLE, RADIUS = (450, 320), 0.44 * 640


@pytest.fixture(scope="module")
def viewer_file(world_file):
    view.command(world_file)
    return world_file.with_suffix(".html")


@pytest.fixture
def page(tab, viewer_file):
    tab.page.emulate_media(reduced_motion="reduce")
    yield tab.open(viewer_file)
    assert tab.errors == []
    assert tab.requests == []


def show(page, layer="satellite", month=0, **view):
    page.wait_for_selector("#status", state="hidden")
    if view:
        page.evaluate("hash => location.hash = hash", "&".join(f"{k}={v}" for k, v in view.items()))
        page.wait_for_function("() => location.hash.includes('layer')")
    page.select_option("#layer", layer)
    page.fill("#month", str(month))
    page.wait_for_selector(f'#globe[data-shown="{layer} {month}"]')


def seen(page):
    box = {"x": MIDDLE[0] - 100, "y": MIDDLE[1] - 100, "width": 200, "height": 200}
    return pixels(Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB"))


def number(page, name):
    text = page.inner_text(f"#{name}").replace("\N{MINUS SIGN}", "-").replace(",", "")
    return float(text.split()[0])


def place_at(page, x, y):
    page.mouse.move(x + 1, y)
    page.mouse.move(x, y)
    parts = re.findall(r"([\d.]+)°(\w)", page.inner_text("#place"))
    return [float(value) * (-1 if side in "SW" else 1) for value, side in parts]


def test_it_draws_every_layer_and_month(page):
    pictures = []
    for layer, month in [*((name, 0) for name in LAYERS), ("precipitation", 7), ("satellite", 1)]:
        show(page, layer, month)
        pictures.append(seen(page))
        assert page.is_visible("#legend") == (layer not in ("satellite", "basins"))
        assert page.is_visible("#flow") == (layer in ("winds", "currents"))
    for overlay in ("#clouds", "#graticule"):
        page.check(overlay)
        pictures.append(seen(page))
    assert all(picture.mean() > 20 and picture.std() > 5 for picture in pictures)
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_the_readout_and_the_picture_match_the_file(page, world):
    koppen, grid = world["koppen"].ravel(), Grid(world.resolution)
    uniform = (koppen[grid.neighbours] == koppen[:, None]).all(axis=1)
    for face in range(6):
        # On land where the face has any.
        cell = face * grid.n**2 + (uniform * (1 + (koppen > 0))).reshape(6, -1)[face].argmax()
        lat, lon = (float(world[name].flat[cell]) for name in ("lat", "lon"))
        show(page, "koppen", 2 * face + 1, lat=lat, lon=lon, zoom=3)
        assert place_at(page, *MIDDLE) == pytest.approx([lat, lon], abs=0.011)
        assert number(page, "height") == pytest.approx(world["elevation"].flat[cell], abs=0.51)
        kind = FIELDS["koppen"].classes[koppen[cell]]
        assert page.inner_text("#koppen").split()[0].lower() == kind.lower()
        for name, tolerance in (("temperature", 0.051), ("precipitation", 0.51)):
            truth = world.field(name, 2 * face + 1).flat[cell]
            assert number(page, name) == pytest.approx(truth, abs=tolerance)
        assert page.locator("#chart rect").count() == 12
        assert seen(page)[50, 50] == pytest.approx(colour(CLASS_COLOURS["koppen"][kind]), abs=45)


def test_mouse_keys_and_fingers_turn_and_zoom_it(page):
    show(page, lat=0, lon=0)
    before = seen(page)
    east, north = 100 / RADIUS, 60 / RADIUS
    expected = to_lat_lon(np.array([np.sqrt(1 - east**2 - north**2), east, north]))
    assert place_at(page, MIDDLE[0] + 100, MIDDLE[1] - 60) == pytest.approx(expected, abs=0.02)

    page.mouse.down()
    page.mouse.move(MIDDLE[0] + 200, MIDDLE[1] - 60)
    page.mouse.up()
    assert place_at(page, *MIDDLE) == pytest.approx([0, -np.degrees(east)], abs=0.02)
    assert abs(seen(page) - before).mean() > 2
    page.keyboard.press("ArrowUp")
    assert place_at(page, *MIDDLE)[0] == pytest.approx(np.degrees(40 / RADIUS), abs=0.02)

    def zoom():
        a, b = (from_lat_lon(*place_at(page, MIDDLE[0] + x, MIDDLE[1])) for x in (-100, 100))
        return 200 / RADIUS / np.linalg.norm(a - b)

    page.mouse.wheel(0, -200)
    page.wait_for_function("() => !location.hash.includes('zoom=1.00')")
    wheeled = zoom()
    assert wheeled > 1.1
    assert float(page.url.split("zoom=")[1]) == pytest.approx(wheeled, rel=0.01)
    touch = page.context.new_cdp_session(page)
    for kind, gaps in (("touchStart", (-40, 40)), ("touchMove", (-80, 80)), ("touchEnd", ())):
        fingers = [{"x": MIDDLE[0] + gap, "y": MIDDLE[1]} for gap in gaps]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert zoom() == pytest.approx(2 * wheeled, rel=0.02)


def test_the_file_names_no_other_file(viewer_file):
    text = viewer_file.read_text(encoding="utf-8")
    assert "://" not in text
    assert re.findall(r'(?:src|href)="([^"]*)"', text) == ["data:,"]


def test_pictures_lose_quality_only_to_fit_their_room():
    images = {"noise": Image.effect_noise((200, 100), 30)}
    best = len(packed_pictures(images, 10**9)["noise"])
    assert len(packed_pictures(images, best)["noise"]) == best
    assert len(packed_pictures(images, best // 2)["noise"]) <= best // 2
