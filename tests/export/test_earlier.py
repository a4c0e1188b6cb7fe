"""An export over an earlier one leaves none of the earlier one's files."""

import json

import pytest


@pytest.mark.parametrize(
    ("format", "name", "options"),
    [
        ("heightmap", "h.png", {"width": 17}),
        ("heightmap", "h.r16", {"preset": "unreal", "width": 253, "size_km": 3000}),
        ("textures", "folder", {"width": 16, "size_km": 3000}),
    ],
)
def test_other_tiles_take_the_place_of_the_old(export, tmp_path, format, name, options):
    (mine := tmp_path / "h_x9_y9.png").write_text("my own")
    for tiles in (2, 1, None, 1):
        even = {"width": 16} if options["width"] == 17 and not tiles else {}
        paths = export(format, name, tiles=tiles, **options | even)
        assert {path for path in tmp_path.rglob("*") if path.is_file()} == {*paths, mine}


def test_a_description_can_t_have_other_files_deleted(export, tmp_path):
    (mine := tmp_path / "mine.png").write_text("my own")
    *_, file = export("heightmap", "in/h.png", width=17, tiles=1)
    description = json.loads(file.read_text())
    description["tiles"][0]["file"] = "../mine.png"
    file.write_text(json.dumps(description))
    export("heightmap", "in/h.png", width=16)
    assert mine.exists()
