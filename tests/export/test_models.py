import json
import shutil
import subprocess

import numpy as np
import pygltflib
import pyproj
import pytest
import trimesh

from tests.export.reading import close_up_error, description, highest_place, lat_lon, pixels

TESSELLATIONS = ["cube", "latlon", "icosahedron"]
VALIDATE = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then(r => console.log(JSON.stringify(r)));
"""


@pytest.fixture(scope="module")
def validate():
    probe = ["node", "-e", "require.resolve('gltf-validator')"]
    if not shutil.which("node") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs node and `npm install gltf-validator`, found through NODE_PATH")

    def run(path):
        report = json.loads(subprocess.check_output(["node", "-e", VALIDATE, path]))
        assert [issue for issue in report["issues"]["messages"] if issue["severity"] < 2] == []
        assert report["issues"]["numErrors"] == 0
        return report["info"]

    return run


def parts(path):
    return trimesh.load_scene(path, process=False).geometry


def chunks(path):
    data = path.read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    return json.loads(data[20:end]), data[end + 8 :]


def extras(path):
    return chunks(path)[0]["asset"]["extras"]


def image_of(mesh):
    material = mesh.visual.material
    return getattr(material, "baseColorTexture", None) or material.image


def colours_at(image, uv):
    """trimesh's v runs upward."""
    values = np.asarray(image.convert("RGB")) / 127.5 - 1
    row = np.minimum((1 - uv[:, 1]) * image.height, image.height - 1).astype(int)
    return values[row, (uv[:, 0] * image.width).astype(int) % image.width]


def uv_areas(mesh):
    u, v = np.moveaxis(mesh.visual.uv[mesh.faces], -1, 0)
    return (u * np.roll(v, -1, 1) - np.roll(u, -1, 1) * v).sum(axis=1)


def on_the_planet(about, east, north, up):
    """A cap's vertices as latitude, longitude and metres of true height."""
    centre = about["centre_deg"]
    radius = 1000 * about["planet_radius_km"]
    local = f"+proj=topocentric +lat_0={centre['lat']} +lon_0={centre['lon']} +R={radius}"
    east, north, up = np.array([east, north, up]) * 1000 * about["km_per_unit"]
    x, y, z = pyproj.Transformer.from_pipeline(local).transform(
        east, north, up - radius, direction="INVERSE"
    )
    return *lat_lon(x, y, z), (np.sqrt(x * x + y * y + z * z) - radius) / about["exaggeration"]


@pytest.mark.parametrize("tessellation", TESSELLATIONS)
@pytest.mark.parametrize("segments", [8, 460])
def test_khronos_accepts_globes(export, validate, tessellation, segments):
    info = validate(export("glb", tessellation=tessellation, segments=segments, width=64)[0])
    assert (info["totalVertexCount"] > 65535) == (segments > 8)


@pytest.mark.parametrize("shape", ["cap", "section"])
def test_khronos_accepts_other_shapes(export, validate, imported, world, shape):
    for each in (world, imported["all land"], imported["all sea"]):
        assert validate(export("glb", of=each, shape=shape, width=64)[0])["hasTextures"]


@pytest.mark.parametrize("format", ["glb", "obj"])
@pytest.mark.parametrize("tessellation", TESSELLATIONS)
def test_a_globe_has_the_right_height_and_colour(export, world, compass, format, tessellation):
    options = {"tessellation": tessellation, "exaggeration": 50, "sea_floor": True}
    [mesh] = parts(export(format, width=256, texture=compass, **options)[0]).values()
    radii = np.linalg.norm(mesh.vertices, axis=1)
    ours = mesh.vertices[:, [2, 0, 1]] / radii[:, None]
    heights = (radii - 1) * 1000 * world.radius_km / 50
    assert heights == pytest.approx(world.sample("elevation", *lat_lon(*ours.T)), abs=0.5)
    assert uv_areas(mesh).min() > 0
    # A zipper at the seam, or a pinch at a pole, would show in the middles of triangles.
    middles = colours_at(image_of(mesh), mesh.visual.uv[mesh.faces].mean(axis=1))
    assert middles == pytest.approx(ours[mesh.faces].mean(axis=1), abs=0.04)
    assert (mesh.vertex_normals * mesh.vertices).sum(axis=1).min() > 0.5


def test_a_glb_lights_slopes_as_its_own_triangles_would(export, world):
    [path] = export("glb", width=384, segments=384, exaggeration=80, tessellation="latlon")
    [mesh] = parts(path).values()
    material, middle = mesh.visual.material, mesh.visual.uv[mesh.faces].mean(axis=1)
    assert material.metallicFactor == 0
    document, data = chunks(path)
    # The seam needs u to repeat, and mipmaps would smear the poles.
    assert {(each["wrapS"], each["minFilter"]) for each in document["samplers"]} == {(10497, 9729)}
    accessor = document["accessors"][
        document["meshes"][0]["primitives"][0]["attributes"]["TANGENT"]
    ]
    start = document["bufferViews"][accessor["bufferView"]]["byteOffset"]
    tangents = np.frombuffer(data, "<f4", 4 * accessor["count"], start).reshape(-1, 4)
    up, right = mesh.vertex_normals[mesh.faces[:, 0]], tangents[mesh.faces[:, 0]]
    axes = right[:, :3], np.cross(up, right[:, :3]) * right[:, 3:], up
    from_map = colours_at(material.normalTexture, middle)
    for k in (0, 1):
        from_faces = (mesh.face_normals * axes[k]).sum(axis=1)
        assert np.corrcoef(from_faces, from_map[:, k])[0, 1] > 0.7


@pytest.mark.parametrize("tessellation", TESSELLATIONS)
def test_an_stl_globe_is_watertight_with_a_level_sea(export, world, tessellation):
    about = description(paths := export("stl", tessellation=tessellation, segments=60))
    mesh = trimesh.load_mesh(paths[0])
    assert mesh.is_volume
    assert mesh.extents == pytest.approx([100] * 3, rel=0.03)
    km = np.linalg.norm(mesh.vertices, axis=1) * about["km_per_unit"] - world.radius_km
    wanted = np.maximum(world.sample("elevation", *lat_lon(*mesh.vertices.T)), 0)
    assert 1000 * km / about["exaggeration"] == pytest.approx(wanted, abs=0.5)


@pytest.mark.parametrize("size_km", [10, 5000, 20_000])
@pytest.mark.parametrize("lat", [-90, 33])
def test_an_stl_cap_is_watertight_and_stands_on_its_base(export, size_km, lat):
    path, _ = export("stl", shape="cap", lat=lat, size_km=size_km, segments=40, sea_floor=True)
    mesh = trimesh.load_mesh(path)
    assert mesh.is_volume
    assert mesh.euler_number == 2
    assert mesh.bounds[0, 2] == pytest.approx(0, abs=1e-4)
    assert mesh.extents[:2] == pytest.approx([103, 103], rel=0.15)


@pytest.mark.parametrize("format", ["glb", "obj", "stl"])
def test_a_cap_shows_its_place_and_keeps_its_rim_on_the_circle(export, world, compass, format):
    centre, options = highest_place(world), {"size_km": 6000, "segments": 60, "sea_floor": True}
    options |= {} if format == "stl" else {"texture": compass, "width": 128}
    paths = export(format, shape="cap", **centre, **options)
    about = extras(paths[0]) if format == "glb" else description(paths)
    if format == "stl":
        mesh = trimesh.load_mesh(paths[0])
        top = np.argsort(mesh.vertices[:, 2])[151:]  # the centre and the foot are on the base
        top = top[np.argsort(mesh.vertices[top, 2])[150:]]  # and the shoulder is next
        east, north, up = (mesh.vertices[top] - about["planet_centre"]).T
    else:
        mesh = max(parts(paths[0]).values(), key=lambda part: len(part.faces))
        east, up, north = ((mesh.vertices - about["planet_centre"]) * [1, 1, -1]).T
        assert uv_areas(mesh).min() > 0
    lat, lon, heights = on_the_planet(about, east, north, up)
    assert close_up_error(world, heights, lat, lon) < 0.1
    sphere = pyproj.Geod(a=world.radius_km, f=0)
    km = sphere.inv(lon, lat, 0 * lon + centre["lon"], 0 * lat + centre["lat"])[2]
    assert np.sort(km)[-150:] == pytest.approx(3000, abs=0.05)
    if format != "stl":
        shown = colours_at(image_of(mesh), mesh.visual.uv * 0.9999)
        vectors = pyproj.Transformer.from_pipeline("+proj=cart +R=1").transform(lon, lat, 0 * lat)
        assert shown == pytest.approx(np.column_stack(vectors), abs=0.03)


def along(world, about, x):
    """The places on a section, from -1 to 1."""
    centre, sphere = about["centre_deg"], pyproj.Geod(a=world.radius_km, f=0)
    start = (0 * x + value for value in (centre["lon"], centre["lat"], about["bearing_deg"]))
    return sphere.fwd(*start, x * about["size_km"] / 2)[1::-1]


def test_a_section_follows_its_great_circle(export, world):
    [path] = export("glb", shape="section", lat=10, lon=50, bearing=30, segments=500)
    about, meshes = extras(path), parts(path)
    ground = meshes["ground"]
    x, y, _ = ground.vertices[ground.vertices[:, 1] > ground.bounds[0, 1]].T
    heights = 1000 * y * about["km_per_unit"] / about["exaggeration"]
    assert close_up_error(world, heights, *along(world, about, x)) < 0.1
    assert np.ptp(ground.visual.uv[:, 0]) == 8
    assert uv_areas(ground).min() > 0
    assert all(mesh.face_normals[:, 2].min() > 0.999 for mesh in meshes.values())
    sea = np.trapezoid(np.maximum(-y, 0), x)
    assert meshes["water"].area == pytest.approx(sea, rel=0.02)
    assert trimesh.load_mesh(export("stl", shape="section")[0]).is_volume


def test_a_profile_draws_the_same_ground(export, world):
    about = description(
        paths := export("profile", lat=-20, bearing=200, width=800, exaggeration=400)
    )
    image = pixels(paths[0]).astype(int)
    rock = (image[..., 3] > 127) & (image[..., 0] > image[..., 2])
    heights = (about["rows_above_sea_level"] - rock.argmax(axis=0)) * about["m_per_row"]
    assert close_up_error(world, heights, *along(world, about, np.arange(-399.5, 400) / 400)) < 0.1
    assert (image[0, :, 3] == 0).all()
    assert (image[about["rows_above_sea_level"] :, :, 3] == 255).all()


def test_an_obj_finds_its_texture_whatever_its_name(export):
    paths = export("obj", "my wörld #1.obj", width=64)
    assert not set(paths) & set(export("obj", "my wärld #1.obj", width=32))
    [mesh] = parts(paths[0]).values()
    assert image_of(mesh).size == (64, 32)


def test_two_models_share_no_name_of_a_material_or_a_map(export):
    names = []
    for lon in (0, 90):
        model = pygltflib.GLTF2().load(export("glb", shape="cap", lon=lon, width=32)[0])
        names.append({model.materials[0].name, model.images[0].name})
    assert not names[0] & names[1]
