"""Time the studio's previews against WorldEngine, and watch its memory over 200 changes.

    python benchmarks/studio.py PATH/TO/worldengine

W is the wall time of `worldengine world -s 1 -x 512 -y 512`. The studio is a process of its own, on
the loopback address, at the default resolution. A preview is timed in Chromium, from the click or
the key until the globe has drawn it. The window is small, since with no graphics card the
processor must shade every pixel.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page, sync_playwright
from timing import WORLDGEN, time_w

CHANGES, TIMED = 200, 5
WINDOW = {"width": 1000, "height": 700}
FLAGS = "--use-angle=swiftshader", "--enable-unsafe-swiftshader"
# Notes the time from the user's last act until the status line leaves "Building".
STOPWATCH = """() => {
  const status = document.getElementById("status");
  let began, wasBuilding;
  for (const kind of ["pointerup", "keydown"]) {
    addEventListener(kind, (event) => (began = event.timeStamp), true);
  }
  new MutationObserver(() => {
    const isBuilding = status.dataset.phase === "building";
    if (wasBuilding && !isBuilding) window.seconds = (performance.now() - began) / 1000;
    wasBuilding = isBuilding;
  }).observe(status, { attributes: true });
}"""


def roll(page: Page, _count: int) -> None:
    page.get_by_role("button", name="Roll").click()


def slide(page: Page, _count: int) -> None:
    page.get_by_role("slider", name="Axial tilt").press("ArrowRight")


def paint(page: Page, count: int) -> None:
    x, y = 560 + 37 * count % 200, 240 + 53 * count % 160
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 20, steps=4)
    page.mouse.up()


ACTS = [
    ("A new seed", "Planet", roll, 20),
    ("A climate slider", "Planet", slide, 30),
    ("A brush stroke", "Paint", paint, 30),
]


def preview_seconds(page: Page, tab: str, act, count: int) -> float:
    """Make a change, and wait until it is sharp."""
    page.get_by_role("tab", name=tab).click()
    page.evaluate("window.seconds = 0")
    act(page, count)
    page.wait_for_function("() => window.seconds")
    page.wait_for_selector("#status[data-phase=ready]")
    return page.evaluate("window.seconds")


def rest(page: Page) -> None:
    """Wait for the names. While they are being found, a preview takes up to three times as long."""
    page.wait_for_timeout(1000)
    page.wait_for_selector("canvas#globe[aria-busy=false]")


def measure(page: Page, server: psutil.Process, w: float) -> None:
    page.wait_for_selector("#status[data-phase=ready]")
    page.evaluate(STOPWATCH)
    for name, tab, act, target in ACTS:
        # The first may have to load its kernels.
        taken = []
        for count in range(TIMED + 1):
            rest(page)
            taken.append(preview_seconds(page, tab, act, count))
        seconds = median(taken[1:])
        print(f"{name}: preview in {seconds:.2f} s = W/{w / seconds:.0f} (at most W/{target})")
    megabytes = []
    for count in range(1, CHANGES + 1):
        preview_seconds(page, *ACTS[count % len(ACTS)][1:3], count)
        if count % 20 == 0:
            megabytes.append(round(server.memory_info().rss / 1e6))
    print(f"The server's memory, in MB, after every 20 changes: {megabytes}")


def main(worldengine: str) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        w = time_w(Path(worldengine).absolute(), folder)
        print(f"W = {w:.1f} s")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport=WINDOW, reduced_motion="reduce")
        page.set_default_timeout(300_000)
        command = *WORLDGEN, "studio"
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
            try:
                page.goto(re.search(r"http://\S+", server.stderr.readline())[0])
                measure(page, psutil.Process(server.pid), w)
            finally:
                server.terminate()


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
