import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from tests.render.worlds import pixels
from worldgen import render_globe, render_map
from worldgen.raster.classes import ClassTexture
from worldgen.raster.filtering import BORDER, CLAMP, FILTERS, REPEAT
from worldgen.raster.pixels import Pixels
from worldgen.raster.texture import Layout, Texture, cube_texture, map_texture
from worldgen.render.colour import LIGHT_OF_BYTE, to_bytes
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import Grid, face_points, locate
from worldgen.sphere.seams import Seamless


def centres(count):
    return (np.arange(count) + 0.5) / count


def flat_texture(channels, filter, repeat=False):
    """A plain image, on which other libraries' filters can be compared with ours."""
    edge, mode = (REPEAT, "wrap") if repeat else (CLAMP, "edge")
    widths = (0, 0), (BORDER, BORDER), (BORDER, BORDER)
    layout = Layout((edge, edge), lambda sheets: np.pad(sheets, widths, mode), smallest=1)
    return Texture(list(channels[:, None]), layout, filter)


def flat_spots(y, x):
    y, x = np.broadcast_arrays(y, x)
    steps = [np.gradient(part, axis=axis) for axis in (1, 0) for part in (y, x)]
    return np.stack([np.zeros_like(y), y, x, *steps])


def resized(image, count, filter, **options):
    footprints = flat_spots(centres(count)[:, None], centres(count))
    return flat_texture(image[None], filter, **options).sample(footprints)[0]


def checkerboard(rows, columns, square=1):
    y, x = np.mgrid[:rows, :columns] // square
    return ((y + x) % 2).astype(np.float32)


def ball(size, samples=1):
    """The points of an orthographic globe, and each one's distance from the middle."""
    right, up = np.meshgrid(2 * centres(size * samples) - 1, 1 - 2 * centres(size * samples))
    out = np.hypot(right, up)
    near = np.sqrt(np.where(out < 1, 1 - out**2, np.nan))
    return np.stack([near, right + 0 * near, up + 0 * near]), out


def test_near_the_limb_each_better_filter_is_closer_to_the_truth():
    size, board = 160, checkerboard(512, 1024, square=8)
    x, y, z = np.nan_to_num(ball(size, samples=8)[0])
    row, column = np.arccos(z) / np.pi * 512, (np.arctan2(y, x) / (2 * np.pi) + 0.5) * 1024
    truth = board[row.astype(int), column.astype(int)].reshape(size, 8, size, 8).mean(axis=(1, 3))
    points, out = ball(size)
    limb = (out > 0.85) & (out < 0.985)
    error = {
        name: np.std((map_texture([board], name)(Pixels(points))[0] - truth)[limb])
        for name in FILTERS
    }
    assert error["anisotropic"] < 0.8 * error["trilinear"]
    assert error["trilinear"] < 0.8 * error["nearest"]
    assert error["auto"] < 0.8 * error["trilinear"]
    assert error["supersampled"] < 0.5 * error["bilinear"]


@pytest.mark.parametrize(("filter", "order"), [("nearest", 0), ("bilinear", 1)])
@pytest.mark.parametrize(("repeat", "mode"), [(False, "nearest"), (True, "grid-wrap")])
def test_simple_filters_agree_with_scipy_inside_and_past_the_edges(filter, order, repeat, mode):
    rng = np.random.default_rng(0)
    image, (y, x) = rng.random((7, 12)), rng.uniform(-1.5, 2.5, (2, 20, 20))
    ours = flat_texture(image[None], filter, repeat=repeat).sample(flat_spots(y, x))[0]
    theirs = ndimage.map_coordinates(image, [y * 7 - 0.5, x * 12 - 0.5], order=order, mode=mode)
    assert ours == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("filter", ["bicubic", "auto"])
def test_enlarging_agrees_with_pillows_bicubic(filter):
    image = np.random.default_rng(0).random((10, 10), np.float32)
    theirs = np.asarray(Image.fromarray(image).resize((70, 70), Image.Resampling.BICUBIC))
    inner = np.s_[14:-14, 14:-14]
    assert resized(image, 70, filter)[inner] == pytest.approx(theirs[inner], abs=1e-5)


@pytest.mark.parametrize("count", [17, 50, 91])
def test_the_default_shrinks_without_moire(count):
    board = checkerboard(256, 256)
    assert abs(resized(board, count, "auto") - 0.5).max() < 0.02
    assert resized(board, count, "nearest").std() > 0.4


@given(st.integers(1, 40), st.integers(1, 40), st.integers(2, 30), st.sampled_from(FILTERS))
def test_a_plain_image_stays_plain(rows, columns, count, filter):
    assert resized(np.full((rows, columns), 0.3), count, filter) == pytest.approx(0.3, abs=1e-5)


@given(st.integers(1, 60), st.integers(1, 60))
def test_the_last_mipmap_is_the_mean(rows, columns):
    image = np.random.default_rng(0).random((1, rows, columns))
    huge = np.array([0, 0.5, 0.5, 99, 0, 0, 99])[:, None]
    assert flat_texture(image, "trilinear").sample(huge)[0, 0] == pytest.approx(image.mean(), 1e-4)


@pytest.mark.parametrize("filter", [name for name in FILTERS if name != "nearest"])
@pytest.mark.parametrize("width", [60, 500])
def test_a_smooth_field_has_no_seam_at_any_edge_or_pole(filter, width):
    def field(p):
        return p[0] + 0.7 * p[1] - 0.5 * p[2]

    def lattice(width):
        return from_lat_lon(90 - 180 * centres(width // 2)[:, None], 360 * centres(width) - 180)

    points = lattice(width)
    on_cube = cube_texture(field(Grid(45).points), filter=filter)(Pixels(points))[0]
    assert abs(on_cube - field(points)).max() < (0.015 if width == 60 else 0.003)  # a cell is 0.04
    if filter == "trilinear":
        return  # it blurs a map's poles, where a pixel spans a whole row of texels
    over_the_pole = points[[2, 0, 1]]
    on_map = map_texture([field(lattice(180))], filter)(Pixels(over_the_pole))[0]
    assert abs(on_map - field(over_the_pole)).max() < (0.12 if width == 60 else 0.01)


def test_colour_is_filtered_as_light(world, tmp_path):
    Image.fromarray((255 * checkerboard(256, 512)).astype(np.uint8)).save(tmp_path / "board.png")
    grey = pixels(render_map(world, texture=tmp_path / "board.png", width=64))
    assert abs(grey - 188).max() <= 1  # half of white's light; the mean of the bytes is 128


def test_every_byte_survives_the_trip_through_light():
    assert to_bytes(LIGHT_OF_BYTE).tolist() == list(range(256))


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("size", [12, 150])
def test_classes_are_never_averaged_as_numbers(filter, size):
    red_or_blue = 2 * np.random.default_rng(0).integers(2, size=(6, 16, 16))
    red, green, blue = ClassTexture(red_or_blue, np.eye(3), filter)(Pixels(ball(size)[0]))
    assert green.max() < 0.002
    assert red + blue == pytest.approx(1, abs=0.01)


def test_an_enlarged_class_is_its_own_at_its_cells_centre():
    classes = np.random.default_rng(0).integers(3, size=(6, 8, 8))
    tangent = np.tan((centres(8 * 21) - 0.5) * np.pi / 2)
    face = np.stack(np.broadcast_arrays(1.0, tangent, -tangent[:, None]))
    colours = ClassTexture(classes, np.eye(3))(Pixels(face / np.linalg.norm(face, axis=0)))
    assert (colours[:, 10::21, 10::21].argmax(axis=0) == classes[0]).all()
    assert (colours.max(axis=0) > 0.99).mean() > 0.85  # and the borders are sharp


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L", "I;16", "CMYK"])
def test_textures_of_every_mode_look_alike(mode, tmp_path):
    grey = Image.fromarray((checkerboard(16, 32, 8) * 153 + 51).astype(np.uint8))
    other = (
        Image.fromarray(np.asarray(grey) * np.uint16(257)) if ";" in mode else grey.convert(mode)
    )
    grey.save(tmp_path / "grey.png")
    other.save(tmp_path / "other.tif")
    a, b = (render_globe(None, texture=tmp_path / n, size=48) for n in ("grey.png", "other.tif"))
    assert abs(pixels(a) - pixels(b)).max() <= 1


@pytest.mark.parametrize("n", [4, 9])
def test_a_rough_field_has_no_step_across_any_edge_or_corner(n):
    rough = np.random.default_rng(n).random((6, n, n), np.float32)
    along, face = np.linspace(-0.9999, 0.9999, 101), np.arange(6)[:, None]
    field = Seamless(rough)
    for y, x in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        inside, outside = (
            locate(face_points(face, y * edge if y else along, x * edge if x else along))
            for edge in (1 - 1e-5, 1 + 1e-5)
        )
        assert (inside.face != outside.face).all()
        for read in (field.linear, field.cubic, field.spline):
            assert read(inside) == pytest.approx(read(outside), abs=1e-3)
        assert abs(field.linear(inside) - 0.5).max() <= 0.5
        for filter in ("auto", "bilinear", "supersampled"):
            spots = (np.stack([*sites, *np.zeros((4, 6, 101))]) for sites in (inside, outside))
            ours, theirs = map(cube_texture(rough, filter=filter).sample, spots)
            assert ours == pytest.approx(theirs, abs=1e-3)
