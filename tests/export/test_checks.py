import inspect
import shutil
import subprocess
import sys

import pytest

import worldgen
from tests.support import ROOT, make_world
from worldgen.cli.export import command
from worldgen.compute.threads import thread_limit
from worldgen.export.formats import FORMATS, OPTIONS, check_export


@pytest.mark.parametrize("format", FORMATS)
def test_the_command_writes_each_format(cli, world_file, tmp_path, format):
    path = tmp_path / "a földer" / check_export(format, {}).path
    result = cli("export", world_file, "--format", format.upper(), "--width", 32, "-o", path)
    assert (result.status, result.out) == (0, "")
    assert f"Wrote {path}" in result.err
    assert path.exists()
    assert not list(tmp_path.rglob(".partial*"))


@pytest.mark.parametrize("format", FORMATS)
def test_planets_of_all_land_or_all_sea_export(export, imported, format):
    for name in ("all land", "all sea"):
        paths = export(format, name, of=imported[name], width=32)
        assert all(path.stat().st_size for path in paths)


@pytest.mark.parametrize("format", ["heightmap", "glb", "geojson"])
def test_threads_change_no_byte(export, format):
    files = []
    for threads in (1, 3):
        with thread_limit(threads):
            files.append(export(format, width=512)[0].read_bytes())
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gltf -o a", "Unknown format 'gltf'"),
        ("netcdf -o a --width 0", "from 16 to 16384"),
        ("netcdf -o a --width 721", "even width"),
        ("netcdf -o a --tiles 2", "--tiles does not apply to the netcdf format"),
        ("netcdf -o a.png", "End the name with .nc"),
        ("heightmap -o a --preset unreal --width 1024", "1009, 2017"),
        ("heightmap -o a.png --preset godot", ".r16"),
        ("heightmap -o a --preset unty", "Did you mean 'unity'"),
        ("heightmap -o a --lat 5", "--size-km"),
        ("heightmap -o a --lat nan --size-km 500", "--lat is nan"),
        ("textures -o a.png", "folder"),
        ("geotiff -o a --month 3", "does not change with the month"),
        ("geojson -o a --layer canals", "lakes, rivers"),
        ("cubemap -o a --layer height --month 3", "does not change with the month"),
        ("glb -o a --lat 5", "does not apply to --shape globe"),
        ("glb -o a --texture missing.png", "does not exist"),
        ("stl -o a --width 64 --segments 64", "either"),
        ("stl -o a --exaggeration inf", "--exaggeration is inf"),
        ("profile -o .", "is a folder"),
    ],
)
def test_a_mistake_is_named_before_the_world_is_opened(
    cli, tmp_path, monkeypatch, arguments, words
):
    monkeypatch.chdir(tmp_path)
    result = cli("export", "absent.h5", "--format", *arguments.split())
    assert result.status == 2
    assert words in result.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("format", "options", "words"),
    [
        ("heightmap", {"size_km": 30_000}, "half way round"),
        ("profile", {"size_km": 50_000}, "all the way round"),
        ("profile", {"size_km": 10, "exaggeration": 1000}, "pixels tall"),
        ("netcdf", {"width": 64.5}, "whole number"),
        ("textures", {"layer": "satelite"}, "Did you mean 'satellite'"),
        ("geotiff", {"field": "rain"}, "Unknown field"),
        ("stl", {"sea_floor": "no"}, "true or false"),
        ("geojson", {"layer": "plate_boundaries"}, "no plates"),
    ],
)
def test_what_does_not_fit_the_world_writes_nothing(
    export, imported, tmp_path, format, options, words
):
    with pytest.raises(worldgen.WorldgenError, match=words):
        export(format, of=imported["all sea"], **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("format", "package"), [("geotiff", "rasterio"), ("geojson", "shapely")])
def test_a_missing_extra_gives_the_install_command(monkeypatch, format, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(worldgen.WorldgenError, match=r'pip install "worldgen\[gis\]"'):
        check_export(format, {})


def test_too_little_memory_is_found_first(export, monkeypatch):
    monkeypatch.setattr("worldgen.core.limits.free_memory", lambda: 10**8)
    for format in FORMATS:
        with pytest.raises(worldgen.WorldgenError, match="memory"):
            export(format, width=16384)


def test_no_export_replaces_a_world_or_its_own_texture(export, world_file, compass, tmp_path):
    shutil.copy(world_file, tmp_path / "world.nc")
    with pytest.raises(worldgen.WorldgenError, match="is a world file"):
        export("netcdf", "world.nc")
    shutil.copy(compass, tmp_path / "colour.png")
    with pytest.raises(worldgen.WorldgenError, match="is your texture"):
        export("textures", ".", texture=tmp_path / "colour.png")


def test_a_failure_leaves_the_last_export_whole(export, monkeypatch, tmp_path):
    before = {path: path.read_bytes() for path in export("heightmap", tiles=1, width=17)}

    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("worldgen.export.formats.heightmap.save_json", disk_full)
    with pytest.raises(worldgen.WorldgenError, match="no space left"):
        export("heightmap", tiles=1, width=33)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_function_and_the_command_take_the_same_options():
    assert set(inspect.signature(command).parameters) == {"world", "format", "output", *OPTIONS}
    parameters = inspect.signature(worldgen.export_world).parameters
    assert set(parameters) == {"world", "format", "path", *OPTIONS}


def test_checking_a_request_loads_no_numpy():
    code = (
        "import sys, worldgen.export.formats as c; c.check_export('glb', {}); print(*sys.modules)"
    )
    assert b"numpy" not in subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)


def test_a_moon_says_that_it_has_no_plates(tmp_path):
    moon = make_world(resolution=24, preset="moon")
    with pytest.raises(worldgen.WorldgenError, match="has no plates"):
        worldgen.export_world(moon, tmp_path / "p.geojson", "geojson", layer="plate_boundaries")
    with pytest.raises(worldgen.WorldgenError, match="has no plates"):
        worldgen.render_map(moon, "crust_age")
