"""A page in the Chromium found on PATH. Use it with `from tests.browser import browser, tab`."""

import re
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_UNWANTED = (
    # Each window would load these as pages of its own.
    *("InitialWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup", "WebUIReloadButton"),
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats those that use the network or hold a frame.
    *("AimEnabled", "HttpsUpgrades", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying"),
    *("OptimizationHints", "PaintHolding", "PreconnectToSearch", "Translate"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
)
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    # WebGL with no graphics card.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--webgl-antialiasing-mode=none",  # which would double the cost of a frame
    # All else is drawn far more quickly without that pretended card.
    "--disable-accelerated-2d-canvas",
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    f"--disable-features={','.join(_UNWANTED)}",
)


@dataclass
class Tab:
    page: Any  # Playwright's
    errors: list[str] = field(default_factory=list)  # from the console, and uncaught ones
    requests: list[str] = field(default_factory=list)  # to any other machine; each is blocked

    def open(self, path):
        self.page.goto(Path(path).resolve().as_uri())
        return self.page


@pytest.fixture(scope="module")
def browser():
    """One for each test file. Playwright's event loop would upset the tests of other files."""
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        pytest.skip("there is no Chromium on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@contextmanager
def new_tab(browser, scale=0.25):
    """The processor has to shade every pixel, so `scale` leaves few."""
    screen = {"viewport": {"width": 900, "height": 640}, "device_scale_factor": scale}
    page = browser.new_page(has_touch=True, reduced_motion="reduce", **screen)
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
    page.route(re.compile(r"^(?!file:|data:|blob:|http://127\.0\.0\.1:)"), block)
    try:
        yield opened
    finally:
        page.close()


@pytest.fixture
def tab(browser):
    with new_tab(browser) as opened:
        yield opened
