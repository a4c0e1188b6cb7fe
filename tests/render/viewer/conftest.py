import pytest

from tests.browser import browser, new_tab  # noqa: F401
from worldgen.cli import view


@pytest.fixture(scope="session")
def viewer_file(world_file):
    view.command(world_file)
    return world_file.with_suffix(".html")


@pytest.fixture(scope="module")
def shared_tab(browser, viewer_file):  # noqa: F811
    with new_tab(browser) as opened:
        opened.open(viewer_file)
        yield opened


@pytest.fixture
def page(shared_tab):
    shared_tab.page.set_viewport_size({"width": 900, "height": 640})
    # The panels unfold only once the page has seen this size.
    shared_tab.page.wait_for_function(
        """() => {
            const root = document.querySelector("main").shadowRoot;
            return root?.getElementById("overlay").width === Math.round(900 * devicePixelRatio);
        }"""
    )
    yield shared_tab.page
    assert (shared_tab.errors, shared_tab.requests) == ([], [])
