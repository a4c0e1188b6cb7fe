import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from tests.imports.heightmap.maps import GRID, RANGE, assert_true, greys, heights, read
from worldgen import WorldgenError
from worldgen.core.errors import WorldgenWarning
from worldgen.sphere.geometry import to_lat_lon


def png_by_hand(path, width, height, depth, colour_type, rows):
    """Pillow can't write 16-bit colour."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", data), chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    return path


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [(suffix, mode) for suffix in ("png", "tif") for mode in ("L", "LA", "RGB", "RGBA")]
    + [("jpg", "L"), ("jpg", "RGB"), ("jpg", "CMYK")],
)
def test_eight_bit_greys(tmp_path, suffix, mode):
    Image.fromarray(greys(np.uint8)).convert(mode).save(
        path := tmp_path / f"m.{suffix}", quality=95
    )
    assert_true(read(path, **RANGE), metres=14)


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_a_palette_gives_its_greys_and_not_its_indices(tmp_path, suffix):
    order = np.random.default_rng(0).permutation(256).astype(np.uint8)
    image = Image.fromarray(order[greys(np.uint8)])
    image.putpalette(np.argsort(order).repeat(3).astype(np.uint8).tobytes())
    image.save(path := tmp_path / f"m.{suffix}")
    assert_true(read(path, **RANGE), metres=14)


@pytest.mark.parametrize(("suffix", "order"), [("png", "<"), ("tif", "<"), ("tif", ">")])
def test_sixteen_bit_greys(tmp_path, suffix, order):
    Image.fromarray(greys(np.uint16).astype(f"{order}u2")).save(path := tmp_path / f"m.{suffix}")
    assert_true(read(path, **RANGE))


@pytest.mark.parametrize(("colour_type", "channels"), [(2, 3), (4, 2), (6, 4)])
def test_sixteen_bit_colour_keeps_its_low_bytes(tmp_path, colour_type, channels):
    rows = np.dstack([greys(np.uint16)] * channels).astype(">u2")
    if channels != 3:
        rows[..., -1] = 65535
    Image.fromarray(greys(np.uint16)).save(tmp_path / "grey.png")
    path = png_by_hand(tmp_path / "m.png", 180, 90, 16, colour_type, rows)
    assert np.array_equal(read(path, **RANGE), read(tmp_path / "grey.png", **RANGE))


def test_a_float_tiff_is_metres_or_shares_of_a_range(tmp_path):
    Image.fromarray(heights().astype(np.float32)).save(path := tmp_path / "m.tif")
    assert_true(read(path))
    Image.fromarray(heights().astype(np.float32) / 10000 + 0.5).save(path)
    assert_true(read(path, **RANGE))
    with pytest.raises(WorldgenError, match="not in metres"):
        read(path)


def test_a_photo_is_turned_as_viewers_show_it(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 3  # upside down
    Image.fromarray(greys(np.uint8)).rotate(180).save(
        path := tmp_path / "m.jpg", exif=exif, quality=95
    )
    assert_true(read(path, **RANGE), metres=14)


def test_the_name_does_not_decide_the_format(tmp_path):
    Image.fromarray(greys(np.uint16)).save(path := tmp_path / "my wörld.JPG", "png")
    assert_true(read(path, **RANGE))


def test_the_sea_grey_is_the_shore(tmp_path):
    Image.fromarray(np.repeat([0, 40, 41, 255], 45).astype(np.uint8)[None].repeat(90, 0)).save(
        path := tmp_path / "m.png"
    )
    found = read(path, min_m=-4000, max_m=2150, sea_grey=40)
    lat, lon = to_lat_lon(GRID.points)
    for centre, wanted in ((-135, -4000), (-45, 0), (45, 10), (135, 2150)):
        assert found[(abs(lon - centre) < 30) & (abs(lat) < 60)] == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize("sea", ["black", "transparent"])
def test_a_map_of_land_alone_gets_a_sea_floor(tmp_path, sea):
    grey = np.ceil(np.maximum(heights(), 0) / 5000 * 255).astype(np.uint8)
    pixels = grey if sea == "black" else np.dstack([np.where(grey, grey, 200), (grey > 0) * 255])
    Image.fromarray(pixels.astype(np.uint8)).save(path := tmp_path / "m.png")
    found = read(path, min_m=0, max_m=5000)
    np.save(tmp_path / "whole.npy", heights())
    assert np.array_equal(found > 0, read(tmp_path / "whole.npy") > 0)
    assert np.median(found[found <= 0]) < -3000


def test_a_mask_of_black_and_white_is_a_map(tmp_path):
    Image.fromarray(heights() > 0).save(path := tmp_path / "m.png")
    np.save(tmp_path / "whole.npy", heights())
    with pytest.warns(WorldgenWarning, match="--sketch"):
        found = read(path, min_m=0, max_m=300)
    assert np.array_equal(found > 0, read(tmp_path / "whole.npy") > 0)


@pytest.mark.parametrize(
    ("pixels", "settings", "words"),
    [
        (greys(np.uint8), {}, "heightmap.min_m"),
        (greys(np.uint16), {}, "0 to 65535"),
        (greys(np.uint8), RANGE | {"sea_grey": 300}, "sea_grey below"),
        (greys(np.uint8)[:, :90], RANGE, "heightmap.bounds_deg"),
        (greys(np.uint8).T, RANGE, "transpose"),
        (np.dstack([greys(np.uint8)] * 3) // np.uint8([1, 1, 2]), RANGE, "in colour"),
        (np.zeros((90, 180, 4), np.uint8), RANGE, "no data"),
        (greys(np.uint8), RANGE | {"variable": "z"}, "not netCDF"),
    ],
)
def test_an_unfit_picture_is_told_what_to_do(tmp_path, pixels, settings, words):
    Image.fromarray(pixels).save(path := tmp_path / "m.png")
    with pytest.raises(WorldgenError, match=words):
        read(path, **settings)


def test_a_huge_picture_is_refused_from_its_header(tmp_path):
    with pytest.raises(WorldgenError, match="limit"):
        read(png_by_hand(tmp_path / "m.png", 200_000, 100_000, 8, 0, []), **RANGE)
