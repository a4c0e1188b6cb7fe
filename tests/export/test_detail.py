"""Every format shows the same ground with --detail."""

import json

import numpy as np
import pytest
import rasterio
import shapely
import trimesh
from scipy import ndimage

import worldgen
from tests.export.reading import description, metres, pixels, places, river_mouth
from worldgen.compute.progress import listening

SIZE_KM, WIDTH = 384, 192
PIXEL_M = 1000 * SIZE_KM / WIDTH


@pytest.fixture(scope="module")
def window(world):
    return {"size_km": SIZE_KM, "width": WIDTH, "detail": True, **river_mouth(world)}


@pytest.fixture(scope="module")
def ground(world, window, tmp_path_factory):
    """The heightmap in metres, and its pixels' places."""
    paths = worldgen.export_world(world, tmp_path_factory.mktemp("h") / "h", "heightmap", **window)
    return metres(pixels(paths[0]), about := description(paths)), places(about)


@pytest.fixture(scope="module")
def maps(world, window, tmp_path_factory):
    paths = worldgen.export_world(world, tmp_path_factory.mktemp("maps"), "textures", **window)
    return {path.stem: pixels(path) for path in paths[:-1]}, description(paths)


def test_heightmap_geotiff_and_sample_agree(export, world, window, ground):
    heights, (lat, lon) = ground
    with rasterio.open(export("geotiff", **window)[0]) as file:
        assert file.read(1) == pytest.approx(heights, abs=0.5)
    assert world.sample("elevation", lat, lon, detail_m=PIXEL_M) == pytest.approx(heights, abs=0.5)


def test_mask_colours_biomes_and_heights_show_one_shore(maps, ground):
    (images, about), heights = maps, ground[0]
    wet, river = images["water"] > 0, images["river"] > 0
    level = metres(images["water_height"], about["water_height"])
    assert 0 < wet.mean() < 1
    assert (wet | river)[heights < -1e-3].all()
    assert (wet | river)[level > heights + 1e-3].all()
    assert level[~wet & ~river] == pytest.approx(heights[~wet & ~river])
    lakes = images["biome_lake"] | images["biome_salt_lake"]
    assert np.array_equal(wet, (images["biome_sea"] | lakes) > 0)
    assert (sum(images[name].astype(int) for name in images if "biome" in name) == 255).all()
    red, _, blue = np.moveaxis(images["colour"], -1, 0)
    assert (blue > red)[ndimage.binary_erosion(wet)].mean() > 0.99
    assert (blue < red)[~ndimage.binary_dilation(wet | river)].mean() > 0.99


def test_the_masks_rivers_run_unbroken_to_water_or_out_of_view(maps):
    wet, river = (maps[0][name] > 0 for name in ("water", "river"))
    outlets = np.pad(wet, 1, constant_values=True)
    joined = ndimage.binary_propagation(outlets, np.ones((3, 3)), outlets | np.pad(river, 1))
    assert river.sum() > WIDTH / 4
    assert joined[1:-1, 1:-1][river].mean() > 0.9


def test_normals_are_the_slopes_of_the_water_and_the_land(maps):
    images, about = maps
    level = metres(images["water_height"], about["water_height"])
    southward, eastward = np.gradient(about["exaggeration"] * level / PIXEL_M)
    wanted = np.dstack([-eastward, southward, np.ones_like(level)])
    wanted /= np.linalg.norm(wanted, axis=2, keepdims=True)
    assert (images["normal"] / 127.5 - 1)[1:-1, 1:-1] == pytest.approx(wanted[1:-1, 1:-1], abs=0.01)


def test_tiles_share_their_edges_and_report_progress(export, window):
    shares = []
    with listening(shares.append):
        paths = export("textures", **window | {"tiles": 2, "width": WIDTH // 2 + 1})
    assert shares == sorted(shares)
    assert shares[-1] == 1
    tile = {path.stem: pixels(path).astype(int) for path in paths[:-1]}
    for name in description(paths)["files"]:
        here, right, below = (tile[f"{name[:-4]}_{at}"] for at in ("x0_y0", "x1_y0", "x0_y1"))
        assert abs(here[:, -1] - right[:, 0]).max() <= 1
        assert abs(here[-1] - below[0]).max() <= 1


def test_geojson_has_the_masks_shores_and_rivers_that_descend(export, world, window, ground, maps):
    features = json.loads(export("geojson", **window)[0].read_text())["features"]
    shapes = {"coasts": [], "lakes": [], "rivers": [], "climate_zones": [], "plate_boundaries": []}
    for feature in features:
        shapes[feature["properties"]["layer"]].append(shapely.geometry.shape(feature["geometry"]))
    lat, lon = ground[1]
    land, lakes, zones = (
        shapely.contains_xy(shapely.union_all(shapes[name]), lon, lat)
        for name in ("coasts", "lakes", "climate_zones")
    )
    assert ((land & ~lakes) == (maps[0]["water"] == 0)).mean() > 0.98
    assert (land == zones).mean() > 0.995
    ends = np.array([shapely.get_coordinates(line)[[0, -1]] for line in shapes["rivers"]])
    # A beach ridge or a levee stands a metre or two above the plain behind it.
    source, mouth = world.sample("water_level", ends[..., 1], ends[..., 0], detail_m=PIXEL_M).T
    assert (source >= mouth - 2).mean() > 0.9


def test_a_section_and_a_cap_have_the_heightmaps_ground(export, window, ground):
    heights, whole = ground[0], {"exaggeration": 1, "width": None, "segments": WIDTH}
    about = description(paths := export("stl", shape="cap", sea_floor=True, **window | whole))
    mesh = trimesh.load(paths[0])
    radii = np.linalg.norm(mesh.vertices - about["planet_centre"], axis=1) * about["km_per_unit"]
    disc = np.hypot(*(np.indices(heights.shape) - WIDTH / 2)) < WIDTH / 2
    highest = 1000 * (radii.max() - about["planet_radius_km"])
    assert highest == pytest.approx(heights[disc].max(), abs=0.1 * np.ptp(heights))
    about = description(paths := export("stl", shape="section", **window | whole))
    x, y, _ = trimesh.load(paths[0]).vertices.T * about["km_per_unit"] * 1000
    tops = np.array([y[x == place].max() for place in np.unique(x)])
    middle = heights[WIDTH // 2 - 1 : WIDTH // 2 + 1].mean(axis=0)
    assert abs((tops[1:] + tops[:-1]) / 2 - middle).mean() < 0.1 * middle.std()


@pytest.mark.parametrize(
    ("arguments", "hinted"),
    [
        ("heightmap --size-km 20", True),
        ("stl --shape cap --size-km 20", True),
        ("heightmap --size-km 9000", False),
        ("stl", False),
    ],
)
def test_a_blurred_export_gets_a_hint(cli, world_file, tmp_path, arguments, hinted):
    result = cli(
        "export", world_file, "--width", 32, "-o", tmp_path / "a", "--format", *arguments.split()
    )
    assert result.status == 0
    assert ("--detail" in result.err) == hinted
