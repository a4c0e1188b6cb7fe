"""Working the globe's page as a user would."""

import io
import re
from math import hypot

from PIL import Image

from tests.render.worlds import pixels

MIDDLE, FOCAL_LENGTH = (450, 320), 1.25 * 640
DISTANCE = hypot(1, 1.25 / 0.44) - 1  # in radii at zoom 1, where the disc spans 0.88 of the height
RADIUS = FOCAL_LENGTH / DISTANCE  # pixels to a radian, in the middle


def show(page, layer="satellite", month=0, **view):
    """Go to a view by its address, and wait until it is drawn."""
    page.wait_for_selector("#notice", state="hidden")
    asked = {"layer": layer, "month": month, "lat": 0, "lon": 0, "names": 0} | view
    page.evaluate(
        """hash => new Promise(done => {
            addEventListener("hashchange", done, {once: true});
            location.hash = hash + "&" + Math.random();
        })""",
        "&".join(f"{key}={value}" for key, value in asked.items()),
    )
    page.wait_for_selector(f'#globe[data-shown="{layer} {month}"]')
    settle(page)


def settle(page):
    """Wait until the picture and the readout have caught up."""
    page.wait_for_selector("#globe[aria-busy=false]")
    page.wait_for_selector("#readout:not([aria-busy=true])", state="attached")


def seen(page, side=200):
    box = {"x": MIDDLE[0] - side / 2, "y": MIDDLE[1] - side / 2, "width": side, "height": side}
    return pixels(Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB"))


def number(page, name):
    settle(page)
    text = page.inner_text(f"#{name}").replace("\N{MINUS SIGN}", "-").replace(",", "")
    return float(text.split()[0])


def place_shown(page):
    settle(page)
    parts = re.findall(r"([\d.]+)°(\w)", page.inner_text("#place"))
    return [float(value) * (-1 if side in "SW" else 1) for value, side in parts]


def place_at(page, x, y):
    page.mouse.move(x, y)
    return place_shown(page)


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.wait_for_selector("#results [role=option]")
    page.keyboard.press("Enter")
