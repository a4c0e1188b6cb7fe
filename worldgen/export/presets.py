"""What each terrain tool expects of a heightmap."""

from typing import NamedTuple


class Preset(NamedTuple):
    suffixes: tuple[str, ...] = (".png", ".r16", ".raw", ".exr")
    width: int | None = None
    widths: tuple[int, ...] = ()  # the only ones that the tool takes, if it is particular
    on_bounds: bool = False  # whether the edge pixels are vertices on the terrain's very edge
    tiles_share_edges: bool = True  # whether neighbours both have the row between them
    square: bool = False
    raw_south_first: bool = False
    normal_green: str = "up"


PLAIN = Preset()
PRESETS = {
    "unreal": Preset(
        (".png", ".r16", ".raw"),
        width=2017,
        widths=(253, 505, 1009, 2017, 4033, 8129),
        on_bounds=True,
        tiles_share_edges=False,
        normal_green="down",
    ),
    "unity": Preset(
        (".raw", ".r16"),
        width=2049,
        widths=tuple(2**power + 1 for power in range(5, 13)),
        on_bounds=True,
        square=True,
        raw_south_first=True,
    ),
    "godot": Preset((".r16", ".raw", ".exr"), width=2048),
    "azgaar": Preset((".png",), width=2048),
}
