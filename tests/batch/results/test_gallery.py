import numpy as np
import pytest

import worldgen
from tests.batch.helpers import index
from tests.browser import browser, tab  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore:1 of the worlds failed")

SCRIPT = "</script><script>window.ran = 1</script><!--"


@pytest.fixture
def open_gallery(tab):  # noqa: F811
    yield lambda folder: tab.open(folder / "index.html")
    assert (tab.errors, tab.requests) == ([], [])


def seeds_shown(page):
    return [int(text) for text in page.locator("tbody td:first-child").all_inner_texts()]


def test_the_gallery_sorts_filters_and_pages(pretend, open_gallery, tmp_path):
    worldgen.run_batch(seeds=[9, 100, 13, 20, *range(200, 330)], images=False, output=tmp_path)
    page = open_gallery(tmp_path)
    assert page.inner_text("#summary") == "133 worlds, 1 failed."
    assert len(seeds_shown(page)) == 120
    page.click("#more")
    assert len(seeds_shown(page)) == 134

    page.fill("#filter", "seed < 200")
    assert seeds_shown(page) == [9, 100, 13, 20]
    page.click("th button:text-is('continents')")
    assert seeds_shown(page) == [9, 20, 100, 13]
    page.check("#descending")
    assert seeds_shown(page) == [100, 20, 9, 13]
    for text, seeds in [
        ("9 < continents <= 100", [100, 20]),
        ("desert < 50, islands != 9", [20]),
        ("failed", [13]),
        ("continents = 201", [201]),
    ]:
        page.fill("#filter", text)
        assert seeds_shown(page) == seeds
    page.fill("#filter", "dragons > 1")
    assert page.inner_text("#problem") == 'There is no column "dragons".'


def test_cards_show_pictures_and_plots_wherever_the_folder_is_moved(inline, open_gallery, tmp_path):
    options = {"settings": {"batch.image_width": 128}, "resolution": 16}
    worldgen.run_batch(vary={"water.incision": [1, 2]}, output=tmp_path / "a", **options)
    page = open_gallery((tmp_path / "a").rename(tmp_path / "é #1"))
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth > 0)")
    assert (page.locator("article img").count(), page.locator("#plots img").count()) == (2, 1)
    page.locator("article img").last.click()
    page.wait_for_url("**/worlds/2-seed-1/map.png")


def test_names_stay_text_and_numbers_stay_numbers(pretend, open_gallery, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    names = ["=1+1.npy", "<script>$^$.npy", "-24.npy", '@a,"b".npy']
    for name in names:
        np.save(name, np.eye(16, 32) * 900 - 300)
    vary = {"heightmap.file": names, "planet.rotation_period_h": [-24]}
    settings = {"batch.name": SCRIPT}
    table = worldgen.run_batch(vary=vary, settings=settings, images=False, output="out")
    assert list(table["heightmap.file"]) == names

    rows = index(tmp_path / "out")
    in_csv = ["'=1+1.npy", "<script>$^$.npy", "'-24.npy", '\'@a,"b".npy']
    assert [row["heightmap.file"] for row in rows] == in_csv
    assert {row["planet.rotation_period_h"] for row in rows} == {"-24"}
    assert "<script>" not in (tmp_path / "out/plots/heightmap.file.svg").read_text()

    page = open_gallery(tmp_path / "out")
    assert page.title() == page.inner_text("h1") == SCRIPT
    assert page.locator("tbody td:nth-child(2)").all_inner_texts() == names
    page.uncheck("#as-table")
    assert page.locator("article dd:first-of-type").all_inner_texts() == names
    assert page.evaluate("[window.ran, document.scripts.length]") == [None, 3]


@pytest.fixture
def tilted(pretend, open_gallery, tmp_path):
    """Six worlds. In each, every statistic is its seed."""
    vary = {"planet.axial_tilt_deg": [10, 25, 40]}
    worldgen.run_batch(seeds=[9, 6000], vary=vary, images=False, output=tmp_path)
    return open_gallery(tmp_path)


def test_filters_as_people_type_them(tilted):
    for text, count in {
        "tilt 40": 2,
        "Tilt: 40°": 2,
        "tilt=10,40": 4,
        "tilt = 10, 40, continents > 9": 2,
        "tilt != 10 or 40": 2,
        "tilt => 40": 2,
        "tilt ≤ 25": 4,
        "tilt < 10,5": 2,
        "desert_percent < 20%": 3,
        "highest_peak_m > 5,700": 3,
        "5,700 m < highest peak < 6,001": 3,
        "tilt > 10, 5 < islands < 10": 2,
        "seed 9": 3,
    }.items():
        tilted.fill("#filter", text)
        assert (text, len(seeds_shown(tilted)), tilted.inner_text("#problem")) == (text, count, "")
    tilted.fill("#filter", "tilt=10,40; highest > 5,700")
    assert (
        tilted.inner_text("#reading") == "planet.axial_tilt_deg = 10 or 40; highest_peak_m > 5700"
    )
    for text in ("tilt", "tilt >", "> 3", "tilt >> 3", "tilt < steep", "highest_peak_m > 5 km"):
        tilted.fill("#filter", text)
        assert tilted.inner_text("#problem"), text


def test_going_back_returns_to_the_same_list(tilted, tmp_path):
    tilted.fill("#filter", "tilt 40")
    tilted.select_option("#sort", "seed")
    tilted.check("#descending")
    (tmp_path / "picture.html").write_text("")
    tilted.goto((tmp_path / "picture.html").as_uri())
    tilted.go_back()
    assert (tilted.input_value("#filter"), tilted.is_checked("#descending")) == ("tilt 40", True)
    assert seeds_shown(tilted) == [6000, 9]


def test_a_filters_problem_is_in_view_however_far_down_the_list(pretend, open_gallery, tmp_path):
    worldgen.run_batch(seeds=range(1, 60), images=False, output=tmp_path)
    page = open_gallery(tmp_path)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.fill("#filter", "dragons > 3")
    assert page.evaluate("scrollY") > 500
    assert 0 < page.locator("#problem").bounding_box()["y"] < 200
