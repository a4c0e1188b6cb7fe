import gc
import re
import weakref
from copy import copy
from math import pi

import numpy as np
import pytest

import worldgen
from tests.browser import browser, new_tab  # noqa: F401
from tests.render.viewer.driving import MIDDLE, number, place_at, search, seen, settle, show
from tests.render.viewer.readouts import check_readouts
from tests.support import ROOT
from worldgen.people.routes import route
from worldgen.people.society import people_of
from worldgen.render.viewer import write_viewer
from worldgen.render.viewer.quadtree import CubeTile
from worldgen.serve.globe import Globe
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import locate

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


def test_the_rulers_route_is_the_commands(page, world):
    names = [town.name for town in people_of(world).towns[:2]]
    show(page, "political")
    page.click("#measure")
    page.check("#by-route")
    for name in names:
        search(page, name)
    page.wait_for_selector("#journey:text('days')")
    shown = re.findall(r"[\d.]+", page.inner_text("#journey").replace(",", ""))[:2]
    truth = route(people_of(world), *names)
    assert [*map(float, shown)] == pytest.approx([truth["length_km"], truth["days"]], abs=0.6)
    page.click("#measure")


def test_close_up_each_settlement_is_in_one_tile_and_on_dry_ground(world, monkeypatch):
    monkeypatch.setattr("worldgen.serve.globe._SETTLEMENT_LEVELS", 0)  # smaller tiles, for speed
    globe, town = Globe(world), people_of(world).towns[0]
    face, *shares = locate(town.point)
    y, x = (int(share * 32) for share in shares)
    quarters = [CubeTile(6, int(face), 2 * y + k // 2, 2 * x + k % 2) for k in range(4)]
    found = [entry for tile in quarters for entry in globe.settlements(tile)]
    places = [tuple(entry["place"]) for entry in found]
    assert len(set(places)) == len(places)
    assert {"village", town.kind} <= {entry["kind"] for entry in found}
    pixel_m = 1000 * world.radius_km * pi / 2 / 255 / 2**6
    assert (world.sample("elevation", *np.transpose(places), detail_m=pixel_m) > 0).all()


def test_an_open_tab_starts_again_when_another_server_has_its_port(browser, address):
    with new_tab(browser) as tab:
        page = tab.page
        page.goto(address)
        show(page, "relief")
        page.route("**/pictures/plates/**", lambda asked: asked.fulfill(status=409), times=1)
        with page.expect_event("load"):
            page.evaluate("location.hash = 'layer=plates'")


def test_a_server_that_stops_is_told_from_a_slow_one_and_the_notice_clears(browser, address):
    with new_tab(browser) as tab:
        page, held = tab.page, []
        page.goto(address)
        show(page, "relief")
        page.route("**/pictures/plates/**", lambda asked: held.append(asked))
        page.select_option("#layer", "plates")
        page.wait_for_selector("#busy")
        assert page.is_hidden("#problem")
        page.route("**/globe/**", lambda asked: asked.abort())
        for asked in held:
            asked.abort()
        page.wait_for_selector("#problem:text('does not answer')")
        assert page.is_hidden("#busy")
        page.unroute_all()
        page.wait_for_selector('#globe[data-shown="plates 0"]')
        assert page.is_hidden("#problem")


EMBED = """async () => {
    const {Viewer} = await import("/globe/code/viewer.js");
    const {servedWorld} = await import("/globe/code/served.js");
    const {id} = JSON.parse(document.getElementById("data").textContent);
    window.textures = 0;
    for (const [name, step] of [["createTexture", 1], ["deleteTexture", -1]]) {
        const gl = WebGL2RenderingContext.prototype, call = gl[name];
        gl[name] = function (...given) { textures += step; return call.apply(this, given); };
    }
    const host = Object.assign(document.createElement("div"), {id: "host"});
    host.style.cssText = "position: fixed; left: 300px; top: 100px; width: 400px; height: 400px";
    document.querySelector("main").replaceWith(host);
    window.viewer = new Viewer(host);
    window.again = async () => viewer.show(await servedWorld(id));
    viewer.layer = "relief";
    viewer.switchTo("names", false);
    await again();
    viewer.look({lat: 10, lon: 20});
}"""


@pytest.fixture(scope="module")
def embedded(browser, address):
    with new_tab(browser) as tab:
        tab.page.goto(address)
        show(tab.page, "relief")
        tab.page.evaluate(EMBED)
        yield tab.page
    assert tab.errors == []


def test_worlds_replace_each_other_under_a_still_camera_and_leave_no_textures(embedded):
    settle(embedded)
    before, view = embedded.evaluate("[textures, viewer.view]")
    shown = embedded.evaluate("""async () => {
        for (let k = 0; k < 8; k++) await again();
        return Promise.all([again(), again(), again()]);
    }""")
    settle(embedded)
    assert any(shown)
    assert embedded.evaluate("[textures, viewer.view, viewer.layer]") == [before, view, "relief"]


def test_a_tool_takes_the_drag_and_overlays_lie_on_the_ground(embedded):
    view = embedded.evaluate("""() => {
        window.places = [];
        const note = (place) => places.push([place.lat, place.lon]) > 0;
        viewer.tool = {down: note, move: note};
        viewer.overlays.add((pen) => (window.pixels = places.map((place) => pen.project(place))));
        const paint = new ImageData(Uint8ClampedArray.of(255, 0, 0, 255), 1);
        viewer.drape(paint, {bounds: [-10, -20, 20, 40]});
        return viewer.view;
    }""")
    embedded.mouse.move(500, 300)
    embedded.mouse.down()
    embedded.mouse.move(560, 340)
    embedded.mouse.up()
    settle(embedded)
    assert embedded.evaluate("viewer.view") == view
    assert embedded.evaluate("places[0]") == pytest.approx([10, 20])
    assert np.allclose(embedded.evaluate("pixels"), [[200, 200], [260, 240]], atol=0.01)
    red, green, _ = seen(embedded)[20, [30, 45]].T  # either side of the drape's eastern edge
    assert list(red > green + 100) == [True, False]


def test_a_globe_frees_its_world(world):
    copied = copy(world)
    globe, watched = Globe(copied, close_ups=False), weakref.ref(copied)
    globe.picture("satellite", None, CubeTile(0, 0))
    globe.cells(from_lat_lon(0, 0), 0)
    del globe, copied
    gc.collect()
    assert watched() is None


@pytest.mark.parametrize("level", [0, 4])
def test_heights_lie_on_the_grids_faces_and_join_across_the_cubes_edges(world, level):
    globe, last = Globe(world), 2**level - 1

    def heights(face, y, x):
        return np.frombuffer(globe.heights(CubeTile(level, face, y, x)), "<f4").reshape(129, 129)

    assert heights(0, 0, last)[:, -1] == pytest.approx(heights(1, 0, 0)[:, 0], abs=1)
    assert heights(0, 0, last)[0] == pytest.approx(heights(4, last, last)[-1], abs=1)
    for face in range(6):
        points = CubeTile(level, face, last, 0).frame(129).grid()[:, 64, 32]
        assert np.allclose(locate(points), [face, 1 - 0.5 / 2**level, 0.25 / 2**level], atol=1e-6)


@pytest.mark.parametrize("format", [1, 2])
def test_a_world_of_an_earlier_release_has_every_part(format, tmp_path):
    world = worldgen.load(ROOT / f"tests/store/formats/{format}.h5")
    write_viewer(world, tmp_path / "globe.html")
    globe, point = Globe(world), from_lat_lon(10, 20)
    assert "relief" in globe.about()["layers"]
    assert globe.names()["areas"]
    assert len(globe.heights(CubeTile(0, 0))) == 4 * 129**2
    cells = globe.cells(point, 0)
    height = np.dot(cells["weights"], cells["ground"]["elevation"])
    assert height == pytest.approx(world.sample("elevation", 10, 20), abs=0.01)
