"""A page in the Chromium found on PATH. Use it with `from tests.browser import tab`."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    # WebGL with no graphics card.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
)


@dataclass
class Tab:
    page: Any  # Playwright's
    errors: list[str] = field(default_factory=list)  # from the console, and uncaught ones
    requests: list[str] = field(default_factory=list)  # to the network; each is blocked

    def open(self, path):
        self.page.goto(Path(path).resolve().as_uri())
        return self.page


@pytest.fixture
def tab():
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        pytest.skip("there is no Chromium on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        # A quarter of the pixels, as the processor has to shade them all.
        screen = {"viewport": {"width": 900, "height": 640}, "device_scale_factor": 0.5}
        page = browser.new_page(has_touch=True, **screen)
        page.set_default_timeout(90_000)
        opened = Tab(page)

        def note(message):
            if message.type == "error":
                opened.errors.append(message.text)

        def block(route):
            opened.requests.append(route.request.url)
            route.abort()

        page.on("console", note)
        page.on("pageerror", lambda error: opened.errors.append(str(error)))
        page.route(lambda url: not url.startswith(("file:", "data:", "blob:")), block)
        yield opened
        browser.close()
