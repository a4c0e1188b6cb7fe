"""How a file of the user's is read, for the page to show before it changes the world."""

import json
from base64 import b64encode
from pathlib import Path

from PIL import Image

from worldgen.config.schema import Config
from worldgen.config.text import to_toml
from worldgen.dataset import Dataset
from worldgen.imports.heightmap import read_heightmap
from worldgen.imports.sketch import read_picture
from worldgen.imports.sketch.key import paints_image
from worldgen.render import draw_map
from worldgen.render.output.png import png_bytes
from worldgen.render.viewer.packing import Json
from worldgen.serve.studio.building import collecting_notices
from worldgen.serve.studio.document import Picture
from worldgen.serve.studio.folder import Folder
from worldgen.serve.studio.plan import picture_config
from worldgen.sphere.grid import Grid

_SIDE = 800  # pixels, at most
_HEIGHTMAP_RESOLUTION = 128


def reading_of(picture: Picture, folder: Folder) -> bytes:
    """As JSON. `doubt` says why the reading can't be used as it is."""
    file, config = folder.file(picture.file), picture_config(picture)
    with collecting_notices() as notices:
        if picture.role == "heightmap":
            reading = _of_heightmap(file, config)
        else:
            reading = _of_drawing(file, config, is_edit=picture.role == "changes")
    return json.dumps(reading | {"notes": [*reading["notes"], *notices]}).encode()


def _of_drawing(file: Path, config: Config, *, is_edit: bool) -> Json:
    reading = read_picture(file, config.sketch.options, is_edit=is_edit)
    given = Image.fromarray(reading.picture)
    given.thumbnail((_SIDE, _SIDE))
    return {
        "given": _data_url(given),
        "read": _data_url(paints_image(reading, given.size)),
        "colours": [colour._asdict() for colour in reading.colours],
        "notes": reading.notes,
        "doubt": reading.doubt,
    }


def _of_heightmap(file: Path, config: Config) -> Json:
    keys = config.heightmap.model_copy(update={"file": str(file)})
    heights = read_heightmap(keys, Grid(_HEIGHTMAP_RESOLUTION))
    text = to_toml(Config(seed=0, resolution=_HEIGHTMAP_RESOLUTION))
    relief = draw_map(Dataset(text, {"elevation": heights}), width=_SIDE)
    span = f"Its heights run from {heights.min():,.0f} m to {heights.max():,.0f} m."
    return {"given": None, "read": _data_url(relief), "colours": [], "notes": [span], "doubt": ""}


def _data_url(image: Image.Image) -> str:
    return "data:image/png;base64," + b64encode(png_bytes(image)).decode()
