import io
import zlib

import numpy as np
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import worldgen
from tests.render.worlds import changed, island, land_in, middle_of, pixels, world_of
from tests.support import make_world
from worldgen import World, WorldgenError, render_globe, render_map
from worldgen.render.atlas.charts import facts, typical_cell, zonal_mean
from worldgen.render.history import past_worlds
from worldgen.render.output import png


def frames_of(path):
    with Image.open(path) as file:
        return [frame.convert("RGB") for frame in ImageSequence.Iterator(file)]


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("suffix", ["png", "JPG", "webp", "tif"])
def test_map_writes_what_the_function_draws(cli, world, world_file, here, suffix):
    options = ["--layer", "temperature", "--month", 3, "--width", 200, "--region=-20,-30,60,10"]
    assert cli("map", world_file, *options, "-o", f"é x/map.{suffix}").status == 0
    drawn = render_map(world, "temperature", month=3, width=200, region=(-20, -30, 60, 10))
    error = abs(pixels(Image.open(f"é x/map.{suffix}")) - pixels(drawn)).mean()
    assert error == 0 if suffix in ("png", "tif") else error < 3


def test_globe_writes_what_the_function_draws(cli, world, world_file, here):
    options = ["--lat", -20, "--lon", 70, "--size", 90, "--sun", "10,20", "--clouds"]
    assert cli("globe", world_file, *options, "--transparent", "-o", "g.png").status == 0
    drawn = render_globe(
        world, lat=-20, lon=70, size=90, sun=(10, 20), clouds=True, transparent=True
    )
    assert (pixels(Image.open("g.png")) == pixels(drawn)).all()


PNG_KINDS = [((), "u1"), ((), "u2"), ((3,), "u1"), ((4,), "u1")]


@given(st.integers(1, 60), st.integers(1, 90), st.sampled_from(PNG_KINDS))
def test_pillow_reads_our_png(tmp_path, monkeypatch, width, height, kind):
    monkeypatch.setattr(png, "_STRIP_BYTES", 300)
    channels, dtype = kind
    values = np.random.default_rng(0).integers(65536, size=(height, width, *channels)).astype(dtype)
    (tmp_path / "a.png").write_bytes(png.png_bytes(values))
    assert png.png_bytes(Image.fromarray(values)) == png.png_bytes(values)
    Image.open(tmp_path / "a.png").verify()
    assert (pixels(Image.open(tmp_path / "a.png")) == values).all()
    # Pillow stops at the last row, so zlib checks the stream's end and its checksum.
    data, stream = (tmp_path / "a.png").read_bytes()[33:], b""
    while data[4:8] == b"IDAT":
        size = int.from_bytes(data[:4])
        stream, data = stream + data[8 : 8 + size], data[12 + size :]
    assert len(zlib.decompress(stream)) == height + values.nbytes


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("map --layer satelite", "Did you mean 'satellite'"),
        ("map --layer river_lat", "does not cover the planet"),
        ("map --layer imported_height", "is not in this world"),
        ("map --projection robinsen", "Did you mean 'robinson'"),
        ("map --projection +proj=nothing", "PROJ does not accept"),
        ("map --projection EPSG:4326", "not a projection"),
        ("map --width 16385", "16 to 16384"),
        ("map --width 0", "16 to 16384"),
        ("map --width 16384 --region 0,0,1,80", "Choose a width up to"),
        ("map --lat 91", "-90 to 90"),
        ("map --lon nan", "-360 to 360"),
        ("map --region 1,2,3", "Give 4 numbers"),
        ("map --region 0,50,10,40", "west, south, east, north"),
        ("map --region 0,0,9,9 --projection cube", "another projection"),
        ("map --region 170,0,179,9 --lon 0 --projection orthographic", "off this map"),
        ("map --month 13 --layer satellite", "1 to 12"),
        ("map --month 0 --layer satellite", "1 to 12"),
        ("map --month 3", "has no months"),
        ("map --filter cubic", "Did you mean 'bicubic'"),
        ("map --frames 4", "Add --animate"),
        ("map -o out.bmp", "End its name with .png"),
        ("map --transparent -o out.jpg", "transparent"),
        ("map --width 16384 -o out.webp", "WebP holds"),
        ("map --animate spin", ".gif or .webp"),
        ("map --animate spun -o out.gif", "Did you mean 'spin'"),
        ("map --animate spin --frames 1 -o out.gif", "2 to 720"),
        ("map --animate seasons -o out.gif", "same all year"),
        ("globe --animate drift --layer koppen -o out.gif", "relief and plates"),
        ("globe --size 99999", "16 to 16384"),
        ("globe --sun 100,0", "-90 to 90"),
        ("globe --sun noon", "Give 2 numbers"),
        ("globe --texture missing.png", "does not exist"),
        ("globe --texture square.png", "twice as wide"),
        ("globe --texture cut.png", "not a whole image"),
        ("globe --texture square.png -o square.png", "would be replaced"),
        ("globe --texture square.png --layer relief", "Leave out --layer"),
        ("map --title 世界", "no letter '世'"),
        ("atlas --title 世界 -o out.pdf", "no letter '世'"),
        ("view -o out.h5", ".html"),
        ("atlas -o out.png", ".pdf"),
        ("atlas -o out.pdf --projection flat", "Unknown projection"),
    ],
)
def test_a_mistake_names_its_cure_and_writes_nothing(cli, world_file, here, arguments, cure):
    Image.effect_noise((64, 64), 50).save("square.png")
    (here / "cut.png").write_bytes((here / "square.png").read_bytes()[:200])
    command, *rest = arguments.split()
    result = cli(command, world_file, *rest, *([] if "-o" in rest else ["-o", "out.png"]))
    assert result.status == 2
    assert cure in result.err
    assert sorted(path.name for path in here.iterdir()) == ["cut.png", "square.png"]


@pytest.mark.parametrize(
    "options",
    [{"width": 100.5}, {"width": "wide"}, {"lat": "north"}, {"region": "0,0,9,9"}, {"region": 5}],
)
def test_the_function_refuses_values_of_the_wrong_kind(world, options):
    with pytest.raises(WorldgenError):
        render_map(world, **options)


def test_a_path_in_place_of_a_world_is_refused(world_file):
    for draw in (render_map, render_globe):
        with pytest.raises(WorldgenError, match="takes World"):
            draw(world_file)


def test_a_globe_spins_eastwards(cli, here):
    render_map(world_of(64, elevation=island(0, 0, 16)), width=512).save("map.png")
    options = ["--texture", "map.png", "--size", 160, "--animate", "spin", "--frames", 12]
    assert cli("globe", *options, "-o", "spin.gif").status == 0
    frames = frames_of("spin.gif")
    assert len(frames) > 6  # the frames of empty sea may be merged
    columns = [middle_of(land_in(frame))[1] for frame in frames[:2]]
    assert columns == pytest.approx([80, 80 + 75.2 * np.sin(np.radians(30))], abs=3)


def test_the_seasons_are_twelve_captioned_months(cli, world, world_file, here):
    options = ["--layer", "temperature", "--width", 120, "--animate", "seasons"]
    assert cli("map", world_file, *options, "-o", "year.webp").status == 0
    july = pixels(render_map(world, "temperature", width=120, month=7, title="July"))
    errors = [abs(pixels(frame) - july).mean() for frame in frames_of("year.webp")]
    assert len(errors) == 12 and np.argmin(errors) == 6


def test_the_drift_is_replayed_for_a_world_that_kept_no_history(cli, world, world_file, here):
    assert "history_time" not in world
    options = ["--layer", "plates", "--width", 120, "--animate", "drift", "--frames", 3]
    assert cli("map", world_file, *options, "-o", "drift.gif").status == 0
    oldest, _, today = map(pixels, frames_of("drift.gif"))
    assert abs(oldest - today).mean() > 3


def test_past_worlds_run_up_to_today_with_the_same_share_of_sea():
    world = worldgen.generate(seed=1, resolution=24, settings={"drift.snapshots": 6})
    times, worlds = past_worlds(world, 3)
    assert times[0] == world["history_time"][0] > times[1] > times[2] == 0
    for past in worlds:
        assert (past["elevation"] <= 0).mean() == pytest.approx(0.71, abs=0.03)


def test_a_drift_that_cannot_be_replayed_is_not_invented(world):
    other = changed(world, plate_rotation=-world["plate_rotation"])
    with pytest.raises(WorldgenError, match="no drift to show"):
        past_worlds(other, 2)


def test_a_map_has_no_drift(world):
    with pytest.raises(WorldgenError, match="heightmap"):
        past_worlds(World(world.config, {"imported_height": world["elevation"]}), 2)


def test_the_atlas_has_every_page_and_the_users_title(cli, world_file, here):
    options = ["--title", r"Ten $ and \frac $", "--width", 400]
    assert cli("atlas", world_file, *options, "-o", "a.pdf").status == 0
    pdf = pypdf.PdfReader(here / "a.pdf", strict=True)
    assert (len(pdf.pages), pdf.metadata.title) == (17, options[1])


def test_the_atlas_charts_true_means_and_places(world):
    lat, mean = zonal_mean(world, np.sin(np.radians(world["lat"])))
    assert mean == pytest.approx(np.sin(np.radians(lat)), abs=0.02)
    kind = np.bincount(world["koppen"].ravel())[1:].argmax() + 1
    assert world["koppen"].flat[typical_cell(world, kind)] == kind


def test_a_notebook_shows_a_world_as_a_picture(world):
    picture = Image.open(io.BytesIO(world._repr_png_()))
    assert picture.width == 900 and pixels(picture)[..., :3].std() > 30


@pytest.mark.parametrize(
    ("command", "free_gb"),
    [("map --width 16000 --frames 720", 20), ("globe --size 8000 --frames 2", 1.5)],
)
def test_a_huge_animation_is_refused_before_its_first_frame(
    cli, world_file, here, monkeypatch, command, free_gb
):
    def small(mode, size, *rest, usual=Image.new):
        assert max(size) < 1000
        return usual(mode, size, *rest)

    monkeypatch.setattr(Image, "new", small)
    monkeypatch.setattr("worldgen.core.limits.free_memory", lambda: free_gb * 1e9)
    result = cli(*command.split(), world_file, "--animate", "spin", "-o", "out.webp")
    assert result.status == 2
    assert "This animation needs about" in result.err


def test_the_atlas_gives_the_highest_peak_that_info_does(world):
    assert f"to {world.statistics['highest_peak_m']:,.0f} m" in " ".join(facts(world))


def test_a_moons_atlas_has_no_pages_of_winds_or_climates(cli, here):
    worldgen.save(make_world(resolution=24, preset="moon"), "moon.h5")
    assert cli("atlas", "moon.h5", "--width", 400, "-o", "a.pdf").status == 0
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(here / "a.pdf").pages)
    assert "Relief" in text
    assert not any(word in text for word in ("Winds", "Seasons", "A year in"))
