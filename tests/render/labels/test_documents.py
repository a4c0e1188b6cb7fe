import csv
import os
import re
import shutil
import subprocess
from functools import partial
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from PIL import ImageFont

import worldgen
from tests.gazetteer.test_places_file import LISTS
from worldgen.render.vector import fonts
from worldgen.render.vector.fonts import ROMAN, SANS, SERIF
from worldgen.render.vector.marks import Text, level
from worldgen.render.vector.painter import path_of

SVG = "{http://www.w3.org/2000/svg}"
TOWNS = "name,lat,lon,kind\n<b>&,10,20,city\n$\\alpha$),-30,-100,town\n" + "Москва,40,120,\n"


@pytest.fixture
def draw(cli, world_file, tmp_path):
    def draw(name, *options, places=TOWNS):
        (tmp_path / "places.csv").write_text(places, "utf-8")
        given = ["--places", tmp_path / "places.csv"] if places else []
        result = cli("map", world_file, "--width", 500, "-o", tmp_path / name, *given, *options)
        result.file = tmp_path / name
        return result

    return draw


def test_svg_has_layers_of_lines_and_text_and_markup_stays_text(draw):
    file = draw("map.svg", "--labels", "--scale-bar", "--title", "</svg><script>").file
    layers = {layer.get("id"): layer for layer in ElementTree.parse(file).findall(f"{SVG}g")}
    assert list(layers)[:2] == ["picture", "rivers"]
    assert layers["picture"].find(f"{SVG}image") is not None
    assert all(layers[name].find(f"{SVG}path") is not None for name in ("coasts", "rivers"))
    assert {"<b>&", "Москва"} < set(layers["names"].itertext())
    assert list(layers["captions"].itertext()) == ["</svg><script>"]

    tags, words, page = set(), [], HTMLParser()
    page.handle_starttag, page.handle_data = lambda tag, _: tags.add(tag), words.append
    page.feed(f"<html><body>{file.read_text('utf-8').partition('?>')[2]}</body></html>")
    assert "<b>&" in words
    assert not tags & {"b", "script"}


def test_pdf_has_layers_and_text(draw):
    reader = pypdf.PdfReader(draw("map.pdf", "--layer", "antique").file, strict=True)
    layers = [group["/Name"] for group in reader.root_object["/OCProperties"]["/OCGs"]]
    assert {"picture", "coasts", "rivers", "scenery", "names"} <= set(layers)
    (page,) = reader.pages
    assert all(name in page.extract_text() for name in ("<b>&", "$\\alpha$)", "Москва"))
    assert page.images[0].image.size == (500, 250)
    assert all(group.indirect_reference for group in page["/Resources"]["/Properties"].values())


def test_pdf_holds_the_very_pixels_and_light_names_on_a_dark_sea(draw, world):
    (page,) = pypdf.PdfReader(
        draw("map.pdf", "--layer", "satellite", "--labels", places="").file
    ).pages
    drawn, held = (
        np.asarray(each, int)
        for each in (worldgen.render_map(world, "satellite", width=500), page.images[0].image)
    )
    assert (drawn == held).mean() > 0.99
    fills, shown = [0], set()

    def note(operator, operands, *_):
        if operator in (b"g", b"rg"):
            fills.append(min(operands))
        elif operator == b"TJ":
            shown.add(fills[-1])

    page.extract_text(visitor_operand_before=note)
    assert max(shown) > 0.8


def test_names_are_written_changed_and_given_back(draw):
    rows = list(csv.reader(draw("names.csv", places="").file.read_text().splitlines()))
    assert rows[0] == ["name", "lat", "lon", "kind"]
    next(row for row in rows if row[3] == "continent")[0] = "Arda"
    edited = "\n".join(";".join(row).replace(".", ",") for row in rows)
    again = list(csv.reader(draw("again.csv", places=edited).file.read_text().splitlines()))
    assert [row for row in rows if row[0] == "Arda"] == [row for row in again if row[0] == "Arda"]
    assert {row[0] for row in again} <= {row[0] for row in rows}
    assert len(again) > 0.8 * len(rows)


def test_the_places_file_is_never_written_over(draw):
    result = draw("places.csv")
    assert (result.status, result.file.read_text("utf-8")) == (2, TOWNS)


def test_a_missing_letter_is_named_and_svg_keeps_it(draw):
    places = "name,lat,lon\n東京,35,139\n"
    for name in ("map.png", "map.pdf"):
        result = draw(name, places=places)
        assert (result.status, result.file.exists()) == (2, False)
        assert "'東' (U+6771)" in result.err
    result = draw("map.svg", places=places)
    assert (result.status, "U+6771" in result.err) == (0, True)
    assert "東京" in result.file.read_text("utf-8")


def test_a_town_is_drawn_at_its_place_and_nothing_else_changes(world, tmp_path):
    (tmp_path / "town.csv").write_text("name,lat,lon,kind\n.,45,-90,village\n")
    plain, marked = (
        np.asarray(worldgen.render_map(world, width=360, places=places), int)
        for places in (None, tmp_path / "town.csv")
    )
    changed = abs(marked - plain).sum(axis=2)
    assert changed[45, 90] > 100
    assert abs(np.argwhere(changed) - (45, 90)).max() < 16


def test_names_with_no_room_are_reported(draw):
    crowd = "name,lat,lon\n" + "".join(f"Town {k},0,0\n" for k in range(20))
    assert "no room for" in draw("map.png", places=crowd).err


def test_the_capital_is_named_before_a_crowd_of_villages(draw):
    crowd = (LISTS / "crowd.csv").read_text()
    shown = "".join(ElementTree.parse(draw("map.svg", places=crowd).file).getroot().itertext())
    assert "ORVENNA" in shown


def test_of_thousands_of_towns_the_largest_are_named(draw):
    rng = np.random.default_rng(1)
    rows = zip(rng.uniform(-80, 80, 3000), rng.uniform(-180, 180, 3000), strict=True)
    towns = "".join(f"T{k},{lat},{lon},{k}\n" for k, (lat, lon) in enumerate(rows))
    file = draw("map.svg", places=f"name,lat,lon,population\n{towns}").file
    named = [int(text.text[1:]) for text in ElementTree.parse(file).iter(f"{SVG}text")]
    assert len(named) > 60
    assert np.median(named) > 2700


def test_a_script_with_no_capitals_is_drawn_as_it_is(draw):
    assert draw("map.png", places=(LISTS / "georgian.csv").read_text("utf-8")).status == 0


def test_a_town_at_sea_is_drawn_and_named_in_a_warning(draw, world):
    dry, wet = (
        f"{world['lat'].flat[cell]},{world['lon'].flat[cell]}"
        for cell in (world["elevation"].argmax(), world["elevation"].argmin())
    )
    result = draw("map.svg", places=f"name,lat,lon\nOrvenna,{dry}\nTal Brisk,{wet}\n")
    assert ("'Tal Brisk'" in result.err, "Orvenna" in result.err) == (True, False)
    assert "Tal Brisk" in result.file.read_text("utf-8")


def run(program, *arguments, **options):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    command = [program, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


REALM = "name,lat,lon,kind\nVessia,-30,90,region\n"


def test_poppler_finds_a_spaced_name_where_it_stands(draw):
    page = ElementTree.fromstring(run("pdftotext", "-bbox", draw("a.pdf", places=REALM).file, "-"))
    (word,) = (each for each in page.iter() if each.text == "Vessia")
    x, y = ((float(word.get(f"{k}Min")) + float(word.get(f"{k}Max"))) / 2 for k in "xy")
    assert (x * 150 / 72, y * 150 / 72) == pytest.approx((375, 167), abs=6)


def test_inkscape_keeps_capitals_and_lengths_in_a_wider_font(draw, tmp_path):
    file = draw("map.svg", places=f"{REALM}Hollowmere on the Water,0,0,town\n").file
    assert "VESSIA" in ElementTree.parse(file).getroot().itertext()
    shutil.copy(SERIF.path, tmp_path)
    settings = tmp_path / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    only_dejavu = os.environ | {"FONTCONFIG_FILE": str(settings), "HOME": str(tmp_path)}
    boxes = csv.reader(run("inkscape", "--query-all", file, env=only_dejavu).splitlines())
    widths = [float(box[3]) for box in boxes if re.fullmatch(r"text\d+", box[0])]
    town = next(each for each in ElementTree.parse(file).iter(f"{SVG}text") if " " in each.text)
    ours = float(town.get("font-size")) * ROMAN.width(town.text)
    assert max(widths) == pytest.approx(ours, rel=0.06)


def test_arabic_is_measured_as_it_is_drawn_without_fribidi(monkeypatch):
    basic = partial(ImageFont.truetype, layout_engine=ImageFont.Layout.BASIC)
    monkeypatch.setattr(fonts, "sized", lambda font, size: basic(font.path, size))
    text = Text("مستعمرة الصحابة", SANS, 100, level(0j), "black")
    assert text.length == pytest.approx(path_of(text).get_extents().width, rel=0.04)
