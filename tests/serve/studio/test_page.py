"""The studio as a new user meets it, in Chromium."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import worldgen
from tests.browser import browser, tab  # noqa: F401
from tests.serve.studio.driving import SMALL, assert_same_world, open_sea, run_shown, running

CENTRE = np.array([616, 296])  # of the globe


class User:
    def __init__(self, page, studio):
        self.page, self.studio = page, studio

    def open(self, place=(0, 0), zoom=1):
        self.page.goto(f"{self.studio.page}#layer=relief&lat={place[0]}&lon={place[1]}&zoom={zoom}")
        self.wait()

    def wait(self):
        """Until the page shows all that the server has."""
        revision = self.studio.settled()["revision"]
        self.page.wait_for_selector(f"#status[data-phase=ready][data-revision='{revision}']")

    def changing(self, act):
        """Do something that changes the document, and return the new state."""
        with self.page.expect_response(re.compile("/change$")) as answer:
            act()
        assert answer.value.ok, answer.value.text()
        return answer.value.json()

    def find(self, role, name):
        return self.page.get_by_role(role, name=name, exact=True)

    def type(self, label, text):
        self.find("textbox", label).fill(text)
        self.find("textbox", label).press("Enter")

    def drag(self, *offsets):
        self.page.mouse.move(*map(float, CENTRE + offsets[0]))
        self.page.mouse.down()
        for offset in offsets[1:]:
            self.page.mouse.move(*map(float, CENTRE + offset), steps=2)
        self.page.mouse.up()

    def download(self):
        with self.page.expect_download(timeout=300_000) as download:
            self.find("button", "Download").click()
        download.value.save_as(download.value.suggested_filename)
        return Path(download.value.suggested_filename)


@pytest.fixture
def user(tab, studio):  # noqa: F811
    yield User(tab.page, studio)
    assert not tab.requests
    assert [error for error in tab.errors if "Failed to load resource" not in error] == []


def test_from_nothing_to_a_painted_named_and_exported_kingdom(user, cli):
    page, studio = user.page, user.studio
    lat, lon = open_sea(studio.world())
    user.open((lat, lon))
    user.changing(lambda: user.type("Axial tilt", "31"))

    user.find("tab", "Paint").click()
    user.changing(lambda: user.drag((-30, 0), (30, 0)))
    user.find("radio", "Mountains").check()
    user.changing(lambda: user.drag((-40, -10), (-20, -10)))
    user.wait()

    user.find("tab", "People").click()
    user.find("radio", "Add a town").check()
    user.changing(lambda: page.mouse.click(*map(float, CENTRE)))
    user.changing(lambda: user.type("Name", "<b>Orvenna"))
    user.changing(lambda: user.find("combobox", "Kind").select_option("capital"))
    user.find("button", "<b>Orvenna Capital").wait_for()

    user.find("tab", "Export").click()
    user.find("radio", "A region").check()
    user.find("combobox", "File type").select_option("svg")
    user.type("Width", "300")
    drawn = user.download().read_text(encoding="utf-8")
    assert "&lt;b&gt;orvenna" in drawn.lower()
    commands = page.get_by_label("The command", exact=True).text_content()
    folder, svg = run_shown(cli, commands)
    assert svg.read_text(encoding="utf-8") == drawn

    user.find("radio", "World").check()
    world = worldgen.load(user.download())
    assert_same_world(world, worldgen.load(folder / "world.h5"))
    assert world.sample("elevation", lat, lon) > 0 and "axial_tilt_deg = 31" in world.config


def test_undo_a_bad_value_and_a_stopped_server_by_keyboard(tab):  # noqa: F811
    page = tab.page
    with running() as studio:
        studio.change("Small", settings=SMALL)
        (user := User(page, studio)).open()
        tilt, world = user.find("textbox", "Axial tilt"), studio.settled()["world"]
        user.type("Axial tilt", "200")
        page.locator(".control", has=tilt).get_by_text("Choose a value from 0 to 90").wait_for()
        assert studio.settled()["world"] == world

        slider = user.find("slider", "Axial tilt")
        for _ in range(2):
            tilted = user.changing(lambda: slider.press("ArrowRight"))["values"]
        assert 24 < tilted["planet.axial_tilt_deg"] < 25
        user.changing(lambda: page.keyboard.press("Control+z"))
        user.wait()
        assert tilt.input_value() == "23.44" and not page.get_by_text("Choose a value").count()
    page.get_by_text("The studio has stopped, and your work is saved").wait_for()

    with running() as user.studio:
        user.open()
        assert user.changing(lambda: page.keyboard.press("Control+Shift+z"))["values"] == tilted


def test_a_dropped_region_is_corrected_by_a_click_and_dragged_into_place(user):
    page = user.page
    drawing = Image.new("RGB", (300, 300), "#3c6ec8")
    drawing.paste("#5aaa50", (50, 50, 250, 250))
    drawing.paste("#a0602c", (110, 110, 190, 190))
    drawing.save("realm.png")
    user.open(zoom=3)
    files = page.evaluate_handle(
        """(bytes) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "realm.png"));
            return transfer;
        }""",
        list(Path("realm.png").read_bytes()),
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    page.locator("img.pickable").click()
    meaning = page.locator("select:focus")
    assert meaning.input_value() == "mountains" and user.find("radio", "A region").is_checked()
    meaning.select_option("lake")
    (picture,) = user.changing(user.find("button", "Use it").click)["pictures"]
    assert picture["settings"]["sketch.colours"].endswith("=lake")

    def edges(picture):
        return np.array(picture["settings"]["sketch.bounds_deg"].split(","), float)

    np.testing.assert_allclose(edges(picture), [-4.5, -4.5, 4.5, 4.5], atol=0.01)  # 1000 km
    (moved,) = user.changing(lambda: user.drag((0, 0), (50, 0)))["pictures"]
    west, south, east, north = edges(moved) - edges(picture)
    assert west > 1 and (east, south, north) == pytest.approx((west, 0, 0), abs=0.05)
