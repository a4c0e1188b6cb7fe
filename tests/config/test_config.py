"""Configs as people write and save them."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import ROOT
from worldgen import WorldgenError
from worldgen.build.recipe import read_recipe
from worldgen.cli.options import ConfigSource
from worldgen.config.mending import mended
from worldgen.config.presets import PRESETS
from worldgen.config.reading import parse_settings
from worldgen.config.schema import config_keys
from worldgen.config.text import to_toml

CLEAN = "# Planète d'été\nseed = 5\n[sea]\nwater_fraction = 0.6\n[noise]\nkind = 'opensimplex'\n"
MESSY = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows line ends": CLEAN.replace("\n", "\r\n").encode(),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    **{name: CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "upper case": CLEAN.upper().encode(),
    "hyphens": CLEAN.replace("water_", "water-").encode(),
    "quoted numbers": CLEAN.replace("0.6", '"0.6"').replace("5", "'5'").encode(),
    "decimal comma": CLEAN.replace("0.6", "0,6 # sea").encode(),
    "quoted decimal comma": CLEAN.replace("0.6", '"0,6"').encode(),
    "no leading zero": CLEAN.replace("0.6", ".6").encode(),
    "bare word": CLEAN.replace("'opensimplex'", "opensimplex").encode(),
    "curly quotes": CLEAN.replace("'opensimplex'", "\u201copensimplex\u201d").encode(),
    "curly quotes twice": CLEAN.replace(
        "'opensimplex'", "\u201eopensimplex\u201c # \u201ca\u201d"
    ).encode(),
    "no-break spaces": CLEAN.replace(" = ", "\u00a0=\u00a0").encode(),
}


@pytest.fixture
def read(tmp_path):
    def from_bytes(data):
        path = tmp_path / "ma planète.toml"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_recipe(path).config

    return from_bytes


@pytest.mark.parametrize("form", MESSY)
def test_a_messy_file_means_the_same_as_a_clean_one(read, form):
    config = read(MESSY[form])
    assert (config.seed, config.sea.water_fraction, config.noise.kind) == (5, 0.6, "opensimplex")
    assert config == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[planet]\nradius_km = 6,371", r"line 2: .*ambiguous. Write 6371 or 6\.371"),
        ("[planet]\n\nradius_km = 6371 km", r"line 3: .*no unit"),
        ("[planet]\nraduis_km = 5000", r"line 2: Unknown key .* Did you mean 'planet.radius_km'"),
        ("surface_pressure_bar = 1", r"Did you mean 'climate.pressure_bar'"),
        ("water_fraction = 0.5", r"line 1: .* Did you mean 'sea.water_fraction'"),
        ("[sea]\nwater_fraction = 71", r"line 2: sea.water_fraction is 71. .* from 0 to 1"),
        ("[sea]\nwater_fraction = nan", r"line 2: .*from 0 to 1"),
        ("[planet]\nradius_km = inf", r"line 2: .*from 200 to"),
        ("[planet]\nrotation_period_h = 0", r"line 2: .*at least 4 hours"),
        ("[plates]\ncount = 7.5", r"line 2: .*whole number"),
        ("[plates]\ncount = true", r"line 2: .*Give a number"),
        ("[noise]\nkind = 'perlin'", r'line 2: .*"simplex" or "opensimplex"'),
        ("seed = -1", r"line 1: seed is -1"),
        (f"seed = {10**30}", r"line 1: seed is 1000"),
        ("resolution = 100000", r"line 1: .*from 8 to 4096"),
        ("seed = 1\nSEED = 2", r"seed is set twice"),
        ("seed = 1\n[sea\n", r"line 2: .*not valid TOML"),
        ("[batch]\nseeds = '1-9'", r"line 2: .*run it with `worldgen batch`"),
        ("sea = 0.5", r"That is a section"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", r"not text.*--heightmap"),
        pytest.param("#" * 2_000_000, r"too large", id="huge"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, text, message):
    with pytest.raises(WorldgenError, match=message):
        read(text)


@pytest.mark.parametrize("name", ["ice_age", "Ice Age", "ICE-AGE", "iceage"])
def test_preset_names_ignore_case_and_spacing(name):
    assert read_recipe(name).config == read_recipe(PRESETS["ice_age"]).config


def test_an_unknown_preset_suggests_the_one_meant():
    with pytest.raises(WorldgenError, match="Did you mean 'pangaea'"):
        read_recipe("pangea")


def test_the_help_names_every_preset():
    assert len(PRESETS) == 14
    assert all(name in ConfigSource.__metadata__[0].help for name in PRESETS)


@pytest.mark.parametrize("path", [*PRESETS.values(), *sorted(ROOT.glob("configs/*.toml"))])
def test_a_printed_config_is_toml_that_reads_back_the_same(read, path):
    config = read_recipe(path).config
    text = to_toml(config)
    assert tomllib.loads(text)["sea"]["water_fraction"] == config.sea.water_fraction
    assert read(text) == config
    assert all(key.rpartition(".")[2] + " =" in text for key in config_keys())


def test_any_number_of_loose_lines_is_read():
    text = "".join(f"key{number} = 0,{number}\n" for number in range(600))
    assert parse_settings(text, "long.toml")[-1] == ("key599", "0,599", "long.toml, line 600")


@given(st.lists(st.sampled_from(["a = 0,5", "\u201cb\u201d", "\u00a0", "#", "\n", "=", "x"])))
def test_what_lies_in_strings_is_never_mended(pieces):
    inner = "".join(pieces)
    line = inner.replace("\n", "")
    text = f"""a = '''{inner}''' # {line}\n"{line}k" = [\n{{b = 1, c = '{line}'}},\n"{line}"]"""
    assert tomllib.loads(mended(text)) == tomllib.loads(text)
