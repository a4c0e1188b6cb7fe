"""Render an exported tile in Blender, as a game would show it: heights, splats, trees and water.

    blender -b -P tools/blender_tile.py -- FOLDER OUT.png --eye X,Y,M --target X,Y,M

FOLDER holds a `textures` export and, as height.png, the heightmap of the same window. X and Y are
shares of the tile's side from its south-west corner, and M is metres above the ground there.
"""

import argparse
import json
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

# What a game's tiling textures add: the size of their grain in metres, and its contrast.
GRAINS = {
    "rock": (22, 0.8),
    "scree": (1.5, 0.8),
    "sand": (0.8, 0.08),
    "soil": (2, 0.35),
    "grass": (1.2, 0.4),
    "forest": (3, 0.5),
    "snow": (6, 0.06),
    "mud": (4, 0.2),
}
HORIZON, ZENITH, HAZE_M = (0.62, 0.72, 0.85, 1), (0.16, 0.32, 0.68, 1), 45_000
FILL_LIGHT = (0.3, 0.32, 0.42, 1)
TREE_SPACING_M, TREE_M = 9.0, 17.0


def image(path):
    loaded = bpy.data.images.load(str(path), check_existing=True)
    if path.stem != "colour":
        loaded.colorspace_settings.name = "Non-Color"
    return loaded


def greys(path):
    """From 0 to 1, with the first row in the south."""
    loaded = image(path)
    values = np.empty(len(loaded.pixels), np.float32)
    loaded.pixels.foreach_get(values)
    return values[::4].reshape(tuple(loaded.size)[::-1])


def metres(path, scale):
    return scale["min_m"] + greys(path) * (scale["max_m"] - scale["min_m"])


def add_mesh(name, vertices, faces, material=None):
    mesh, (count, sides) = bpy.data.meshes.new(name), faces.shape
    mesh.vertices.add(len(vertices))
    mesh.vertices.foreach_set("co", vertices.astype(np.float32).ravel())
    mesh.loops.add(faces.size)
    mesh.loops.foreach_set("vertex_index", faces.astype(np.int32).ravel())
    mesh.polygons.add(count)
    mesh.polygons.foreach_set("loop_start", np.arange(count, dtype=np.int32) * sides)
    mesh.polygons.foreach_set("loop_total", np.full(count, sides, np.int32))
    mesh.polygons.foreach_set("use_smooth", np.ones(count, bool))
    mesh.update(calc_edges=True)
    mesh.materials.append(material)
    made = bpy.data.objects.new(name, mesh)
    bpy.context.collection.objects.link(made)
    return made


def add_sheet(name, heights, side_m, material, where=True):
    n = len(heights)
    y, x = (np.mgrid[:n, :n] + 0.5) * side_m / n
    corner = np.arange(n * n).reshape(n, n)[
        np.broadcast_to(where, (n, n)) & (x < x.max()) & (y < y.max())
    ]
    faces = corner[:, None] + [0, 1, n + 1, n]
    add_mesh(name, np.stack([x, y, heights], -1).reshape(-1, 3), faces, material)


class Shader:
    """A material, built node by node."""

    def __init__(self, owner, side_m):
        self.owner, owner.use_nodes = owner, True
        self.tree = owner.node_tree
        self.position = self.node("NewGeometry").outputs["Position"]
        self.uv = self.vector("SCALE", self.position, Scale=1 / side_m)

    def node(self, kind, *inputs, **settings):
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for key, value in (*enumerate(inputs), *settings.items()):
            if isinstance(key, str) and key.islower():
                setattr(node, key, value)
            elif isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node

    def math(self, operation, *inputs):
        return self.node("Math", *inputs, operation=operation).outputs[0]

    def vector(self, operation, *inputs, **settings):
        return self.node("VectorMath", *inputs, operation=operation, **settings).outputs[0]

    def map(self, path):
        return self.node("TexImage", self.uv, image=image(path), extension="EXTEND").outputs[0]

    def noise(self, size_m, layering=1):
        """About 0.2 either way. `layering` flattens it, as beds are."""
        position = self.vector("MULTIPLY", self.position, (1, 1, layering))
        noise = self.node("TexNoise", position, Scale=1 / size_m, Detail=3, Roughness=0.65)
        return self.math("SUBTRACT", noise.outputs[0], 0.5)

    def finish(self, surface):
        """Fade it into the haze, with distance."""
        distance = self.node("CameraData").outputs["View Distance"]
        clear = self.math("EXPONENT", self.math("DIVIDE", distance, -HAZE_M))
        hazy = self.node("MixShader", clear, self.node("Emission", HORIZON).outputs[0], surface)
        self.tree.links.new(hazy.outputs[0], self.tree.nodes["Material Output"].inputs[0])
        self.owner.cycles.sample_as_light = False
        return self.owner


def ground_material(folder, side_m):
    shader, grain, bumps = Shader(bpy.data.materials.new("ground"), side_m), 1.0, 0.0
    for path in folder.glob("splat_*.png"):
        size_m, contrast = GRAINS[name := path.stem.removeprefix("splat_")]
        own = shader.math(
            "MULTIPLY", shader.map(path), shader.noise(size_m, 4 if name == "rock" else 1)
        )
        grain = shader.math("MULTIPLY_ADD", own, 2 * contrast, grain)
        bumps = shader.math("MULTIPLY_ADD", own, 0.3 * contrast * size_m, bumps)
    colour = shader.vector("SCALE", shader.map(folder / "colour.png"), Scale=grain)
    normal = shader.node("Bump", Height=bumps).outputs[0]
    return shader.finish(shader.node("BsdfDiffuse", colour, Normal=normal).outputs[0])


def water_material(folder, side_m):
    shader = Shader(bpy.data.materials.new("water"), side_m)
    normal = shader.node("Bump", Height=shader.noise(14), Distance=0.25).outputs[0]
    colour = shader.vector("SCALE", shader.map(folder / "colour.png"), Scale=0.7)
    water = shader.node("BsdfPrincipled", colour, Roughness=0.1, Specular=0.2, Normal=normal)
    return shader.finish(water.outputs[0])


def add_trees(folder, heights, side_m, conifers):
    """One for each small triangle, whose size sets the tree's."""
    rng, n = np.random.default_rng(0), len(heights)
    x, y = rng.random((2, int((side_m / TREE_SPACING_M) ** 2)))
    cell = (y * n).astype(int), (x * n).astype(int)
    dry = 1 - np.maximum(greys(folder / "water.png"), greys(folder / "river.png"))
    for axis in (0, 1):  # a step back from the shore
        dry = dry * np.roll(dry, 1, axis) * np.roll(dry, -1, axis)
    stands = rng.random(x.size) < (greys(folder / "splat_forest.png") * dry)[cell]
    feet = np.stack([x * side_m, y * side_m, heights[cell]], -1)[stands]
    turn = rng.random((len(feet), 1)) * 7 + np.arange(3) * 2 * np.pi / 3
    corners = np.stack([np.cos(turn), np.sin(turn), 0 * turn], -1)
    corners *= TREE_M * rng.uniform(0.55, 1.05, (len(feet), 1, 1))
    triangles = np.arange(3 * len(feet)).reshape(-1, 3)
    forest = add_mesh("forest", (feet[:, None] + corners).reshape(-1, 3), triangles)
    forest.instance_type, forest.use_instance_faces_scale = "FACES", True
    forest.show_instancer_for_render = False

    shader = Shader(bpy.data.materials.new("tree"), side_m)
    tone = shader.math("MULTIPLY_ADD", shader.noise(3), 2.5, 1.2)
    colour = shader.vector("SCALE", shader.map(folder / "colour.png"), Scale=tone)
    if conifers:
        bpy.ops.mesh.primitive_cone_add(vertices=7, radius1=0.24, depth=1, location=(0, 0, 0.55))
    else:
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3, radius=0.33, location=(0, 0, 0.3))
        for vertex in bpy.context.object.data.vertices:
            vertex.co *= rng.uniform(0.7, 1.2)
    bpy.ops.object.transform_apply()
    tree = bpy.context.object
    tree.data.materials.append(shader.finish(shader.node("BsdfDiffuse", colour).outputs[0]))
    tree.parent = forest


def add_sky(bearing_deg, height_deg):
    sky = Shader(bpy.data.worlds.new("sky"), 1)
    up = sky.node("SeparateXYZ", sky.node("TexCoord").outputs["Generated"]).outputs["Z"]
    share = sky.math("POWER", sky.math("MAXIMUM", up, 0), 0.55)
    colour = sky.node("MixRGB", share, HORIZON, ZENITH).outputs[0]
    # An even light in the shadows needs few samples.
    is_fill = sky.node("LightPath").outputs["Is Diffuse Ray"]
    colour = sky.node("MixRGB", is_fill, colour, FILL_LIGHT).outputs[0]
    sky.tree.links.new(colour, sky.tree.nodes["Background"].inputs[0])
    bpy.context.scene.world = sky.owner
    bpy.ops.object.light_add(
        type="SUN", rotation=np.radians([90 - height_deg, 0, 180 - bearing_deg])
    )
    bpy.context.object.data.energy, bpy.context.object.data.color = 4.6, (1, 0.93, 0.82)


def render(options):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    folder, scene = options.folder.resolve(), bpy.context.scene
    about = json.loads((folder / "textures.json").read_text())
    heights = metres(folder / "height.png", json.loads((folder / "height.png.json").read_text()))
    level, side_m = (
        metres(folder / "water_height.png", about["water_height"]),
        1000 * about["size_km"],
    )
    add_sheet("ground", heights, side_m, ground_material(folder, side_m))
    if (wet := level > heights + 0.02).any():
        shores = wet | np.roll(wet, -1, 0) | np.roll(wet, -1, 1) | np.roll(wet, (-1, -1), (0, 1))
        add_sheet(
            "water",
            np.where(wet, level, level - 0.1),
            side_m,
            water_material(folder, side_m),
            shores,
        )
    if (folder / "splat_forest.png").exists():
        add_trees(folder, heights, side_m, options.conifers)
    add_sky(*options.sun)

    def point(x, y, above_m):
        row, column = (min(int(share * len(level)), len(level) - 1) for share in (y, x))
        return Vector((x * side_m, y * side_m, level[row, column] + above_m))

    eye, target = point(*options.eye), point(*options.target)
    bpy.ops.object.camera_add(
        location=eye, rotation=(target - eye).to_track_quat("-Z", "Y").to_euler()
    )
    scene.camera = bpy.context.object
    scene.camera.data.lens, scene.camera.data.clip_end = 32, 3 * side_m
    scene.render.engine, scene.cycles.samples = "CYCLES", options.samples
    scene.cycles.use_denoising, scene.cycles.max_bounces, scene.cycles.filter_width = False, 1, 1.3
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = options.width, options.width * 9 // 16
    scene.render.filepath = str(options.output.resolve())
    bpy.ops.render.render(write_still=True)


def numbers(text):
    return [float(part) for part in text.split(",")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--eye", type=numbers, default=[0.5, 0.03, 60])
    parser.add_argument("--target", type=numbers, default=[0.5, 0.6, 0])
    parser.add_argument("--sun", type=numbers, default=[250, 28], help="bearing,height in degrees")
    parser.add_argument("--conifers", action="store_true")
    parser.add_argument("--width", type=int, default=960)
    parser.add_argument("--samples", type=int, default=12)
    render(parser.parse_args(sys.argv[sys.argv.index("--") + 1 :]))
