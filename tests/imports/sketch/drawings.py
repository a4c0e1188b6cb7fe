"""One invented map, drawn in the ways that people draw."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

WIDTH = 720  # two pixels to a degree
PAINT_BOX = {
    "sea": "#3c6ec8",
    "land": "#5aaa50",
    "highland": "#dcc85a",
    "range": "#8b4513",
    "lake": "#40e0e0",
}
# Latitudes and longitudes.
PLACES = {
    "sea": (-60, 0),
    "land": (-20, -80),
    "highland": (20, 85),
    "range": (0, -110),
    "lake": (22, -72),
    "island": (-40, 30),
}


def pixel(lat, lon):
    return (lon + 180) * WIDTH / 360, (90 - lat) * WIDTH / 360


def oval(lat, lon, half_height, half_width):
    return (
        *pixel(lat + half_height, lon - half_width),
        *pixel(lat - half_height, lon + half_width),
    )


def drawing(ink=None, blur=0, bare=False, **colours):
    colours = PAINT_BOX | colours
    picture = Image.new("RGB", (WIDTH, WIDTH // 2), colours["sea"])
    pen = ImageDraw.Draw(picture)
    for shape in (oval(0, -85, 45, 38), oval(15, 80, 32, 60), oval(*PLACES["island"], 4, 5)):
        pen.ellipse(shape, colours["land"], ink, width=2)
    if not bare:
        pen.ellipse(oval(*PLACES["highland"], 9, 16), colours["highland"])
        pen.line([pixel(25, -104), pixel(*PLACES["range"]), pixel(-25, -104)], colours["range"], 5)
        pen.ellipse(oval(*PLACES["lake"], 4, 5), colours["lake"])
    return picture.filter(ImageFilter.GaussianBlur(blur))


def edit(path, *ovals):
    """Save a transparent picture with some ovals: each a colour, and then as for `oval`."""
    picture = Image.new("RGBA", (WIDTH, WIDTH // 2))
    for colour, *shape in ovals:
        ImageDraw.Draw(picture).ellipse(oval(*shape), colour)
    return saved(picture, path)


def saved(picture, path, **options):
    picture.save(path, **options)
    return path


def overlap(one, other, area):
    return np.sum(area[one & other]) / np.sum(area[one | other])
