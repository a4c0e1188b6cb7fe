"""Set aside what surrounds a map, and undo its projection."""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from worldgen.compute.arrays import Mask, Raster
from worldgen.core.bounds import Bounds
from worldgen.imports.formats import Unfit
from worldgen.imports.sketch.hues import NEUTRAL, WATERY, Hue, hue_of
from worldgen.imports.sketch.palette import CLEAR, FIRST_FILL, Palette, distance
from worldgen.imports.sketch.shapes import PEN, broad, edge_of, filled_in, near, regions, size_of
from worldgen.terrain.drawn.params import PROJECTIONS

_LEAST_MAP = 0.3  # share of the picture
_LEAST_CONTENT = 0.01  # share of a map that is not of its commonest colour
_SAME_MARGIN, _STAIN = 70, 0.15  # a colour so like the margin's, and so rare, is a stain on it
_PLAIN = 0.8  # share of what surrounds a skewed map that has one colour
_MOST_MARGINS = 4  # pieces; a graticule cuts the sea along the edge into many more
_SAME_SHAPE = 0.965  # overlap of a map with an outline that it has
_CLEARLY_SKEWED = 0.004  # more overlap than an upright rectangle has
_OVAL_SPAN = 0.8  # the least share of the picture's width or height that an oval map takes
_INSET = 0.005  # share of a skewed map that is cut off with its blurred edge
_WIDEST_FRAME, _FRAME_STEP = 0.018, 24  # share of the size; levels of 255, beyond JPEG's rings
_OVALS = [name for name in PROJECTIONS if name not in ("equirectangular", "mercator")]


def framed_part(palette: Palette) -> Mask | None:
    """What lies within the picture's outermost margin or frame, if it has one."""
    labels = palette.labels
    outer = np.bincount(edge_of(labels)).argmax()
    alike = distance(palette.colours, palette.colours[outer]) < _SAME_MARGIN
    stains = [k for k in np.unique(edge_of(labels)) if min(k, outer) >= FIRST_FILL and alike[k]]
    stains = [k for k in stains if np.mean(labels == k) < _STAIN]
    pieces, sizes = regions(np.isin(labels, [outer, *stains]))
    margins = np.unique(edge_of(pieces))
    margins = margins[margins > 0]
    if np.count_nonzero(sizes[margins] > 1e-3 * labels.size) > _MOST_MARGINS:
        return None
    parts, sizes = regions(~np.isin(pieces, margins))
    if sizes.max() < _LEAST_MAP * labels.size:
        return None
    inside = ndimage.binary_fill_holes(parts == sizes.argmax())
    shares = np.bincount(labels[inside]) / inside.sum()
    hues = [hue_of(colour) for colour in palette.colours]
    has_water = sum(s for s, hue in zip(shares, hues, strict=False) if hue in WATERY) > 0.3
    # A blue or green surround is the sea or the land, and what it surrounds is one continent.
    is_map = outer >= FIRST_FILL and hues[outer] in (*WATERY, Hue.GREEN) and not has_water
    is_plain = outer < FIRST_FILL or hues[outer] in NEUTRAL
    is_enclosed = not edge_of(inside).any()
    if is_map or shares.max() > 1 - _LEAST_CONTENT or not (is_plain or is_enclosed or has_water):
        return None
    return inside if outer != CLEAR or has_water or is_enclosed else None


def is_sheet(land: Mask) -> bool:
    """Whether this is a large rectangle clear of the edge: the paper of a map, and no continent."""
    rows, columns = (np.flatnonzero(land.mean(axis=axis) > 0.5) for axis in (1, 0))
    if not (rows.size and columns.size) or edge_of(land).mean() > 0.25:
        return False
    box = land[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return bool(box.size > land.size / 2 and box.mean() > 0.92)


def rectified(rgba: Raster, inside: Mask) -> Raster | None:
    """The map alone, if it is a rectangle, or was one before it was photographed askew."""
    y, x = np.nonzero(inside)
    ends = [(x + y).argmin(), (x - y).argmin(), (x + y).argmax(), (x - y).argmax()]
    corners = np.stack([x[ends], y[ends]], axis=1)  # anticlockwise from the top left
    # A speck can pass for a corner, so an upright map is found by its rows and columns.
    (top, bottom), (left, right) = (
        np.flatnonzero(counts > counts.max() / 2)[[0, -1]] + (0, 1)
        for counts in (inside.sum(axis=1), inside.sum(axis=0))
    )
    upright = np.zeros_like(inside)
    upright[top:bottom, left:right] = True
    quadrangle = _polygon(corners, inside.shape)
    square, skewed = (_overlap(inside, each) for each in (upright, quadrangle))
    # Land in a corner, whose outline meets the frame, makes the sea look askew.
    if skewed > square and not _is_plain(rgba[~quadrangle][:, :3]):
        skewed = 0
    if max(square, skewed) < _SAME_SHAPE:
        return None
    if skewed > square + _CLEARLY_SKEWED:
        sides = np.hypot(*(corners - np.roll(corners, -1, axis=0)).T)
        size = round(sides[1::2].mean()), round(sides[::2].mean())
        corners = corners + (corners.mean(axis=0) - corners) * _INSET
        quad, smooth = Image.Transform.QUAD, Image.Resampling.BILINEAR
        return np.array(Image.fromarray(rgba).transform(size, quad, [*corners.ravel()], smooth))
    # A band along one edge alone is an ice cap or a continent.
    if not (top and bottom < len(inside)) and not (left and right < inside.shape[1]):
        return None
    return rgba[top:bottom, left:right]


def without_frame(rgba: Raster) -> Raster:
    """Cut off each side at the innermost straight edge that runs close along it."""
    depth = round(_WIDEST_FRAME * size_of(rgba))
    for _ in range(4 if min(rgba.shape[:2]) > 4 * depth + 16 else 0):
        # Noise is evened out along the side.
        strip = ndimage.uniform_filter1d(rgba[: depth + 5].astype(np.float32), 9, axis=1)
        steps = np.quantile(abs(np.diff(strip[: depth + 1], axis=0)).max(axis=2), 0.3, axis=1)
        edges = np.flatnonzero(steps > max(_FRAME_STEP, steps.max(initial=0) / 3))
        cut = edges.max(initial=-1) + 1
        # Beyond a graticule's line the map goes on as before.
        change = np.quantile(abs(strip[0] - strip[cut + 4]).max(axis=1), 0.3)
        rgba = np.rot90(rgba[cut if change > _FRAME_STEP else 0 :])
    return np.ascontiguousarray(rgba)


def oval_projections(inside: Mask) -> list[str]:
    """The projections whose outline the map has, the likeliest first."""
    box = _box(inside)
    part = inside[box]
    if max(np.divide(part.shape, inside.shape)) < _OVAL_SPAN or part.shape[1] < 1.3 * len(part):
        return []
    lat = np.linspace(-90, 90, 61)
    fits = {}
    for name in _OVALS:
        x, y = _projected(name, np.append(lat, lat[::-1]), np.repeat([-180, 180], lat.size))
        outline = np.stack([x, y], axis=1) * part.shape[::-1] - 0.5
        fits[name] = round(_overlap(part, _polygon(outline, part.shape)), 3)
    best = max(fits.values())
    likely = (name for name in fits if fits[name] > max(best - 0.01, _SAME_SHAPE))
    return sorted(likely, key=lambda name: -fits[name])


def unprojected(
    rgba: Raster, inside: Mask | None, projection: str, bounds: Bounds | None
) -> Raster:
    """The map in latitude and longitude, over its bounds or else over the whole planet."""
    if projection == "mercator":
        return _from_mercator(rgba, bounds)
    if bounds:
        raise Unfit(f"can't have bounds in the {projection} projection, which is a whole planet's.")
    if inside is not None:
        rgba = filled_in(rgba, near(~inside, PEN))[_box(inside)]
    rows, columns, _ = rgba.shape
    # The projection is smooth, so it is worked out coarsely.
    lat, lon = np.meshgrid(np.linspace(90, -90, 181), np.linspace(-180, 180, 91), indexing="ij")
    down, across = ((np.arange(n) + 0.5) / n for n in (columns // 2, columns))
    fine = np.meshgrid(180 * down, 90 * across, indexing="ij")
    x, y = (
        ndimage.map_coordinates(part, fine, order=1) for part in _projected(projection, lat, lon)
    )
    return rgba[(y * (rows - 1)).round().astype(int), (x * (columns - 1)).round().astype(int)]


def _from_mercator(rgba: Raster, bounds: Bounds | None) -> Raster:
    """With no bounds, the map goes all the way round, and its last rows carry on to the poles."""
    rows, columns, _ = rgba.shape
    south, north = (bounds.south, bounds.north) if bounds else (-90, 90)
    count = rows if bounds else columns // 2

    def northing(lat: Raster) -> Raster:
        return np.arcsinh(np.tan(np.radians(np.clip(lat, -89.9, 89.9))))

    half = np.pi * rows / columns
    top, bottom = northing(np.array([north, south])) if bounds else (half, -half)
    lat = north + (south - north) * (np.arange(count) + 0.5) / count
    return rgba[((top - northing(lat)) / (top - bottom) * rows).astype(int).clip(0, rows - 1)]


def _projected(name: str, lat: Raster, lon: Raster) -> tuple[Raster, Raster]:
    """Where places lie on a whole map, from 0 to 1 rightward and downward."""
    project = _projection(name)
    (x, y), right, top = project(lon, lat), project(180, 0)[0], project(0, 90)[1]
    return 0.5 + x / right / 2, 0.5 - y / top / 2


@cache
def _projection(name: str) -> Any:
    import pyproj

    return pyproj.Proj(f"+proj={PROJECTIONS[name]} +R=1")


def _is_plain(pixels: Raster) -> bool:
    """Whether nearly all these RGB pixels have about one colour."""
    if not pixels.size:
        return True
    return bool(np.mean(distance(pixels, np.median(pixels, axis=0)) < _SAME_MARGIN) > _PLAIN)


def _box(mask: Mask) -> tuple[slice, slice]:
    return ndimage.find_objects((broad(mask, PEN / 4)).astype(np.uint8))[0]


def _polygon(corners: Raster, shape: tuple[int, ...]) -> Mask:
    picture = Image.new("1", (shape[1], shape[0]))
    ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), 1)
    return np.array(picture)


def _overlap(one: Mask, other: Mask) -> float:
    return np.count_nonzero(one & other) / np.count_nonzero(one | other)
