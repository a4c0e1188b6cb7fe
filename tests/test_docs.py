"""The manual's examples run, its links lead somewhere, and its reference matches the code."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ALIAS = 'worldgen() { python -m worldgen "$@"; }\n'
BLOCK = re.compile(r"(?m)^(<!-- (?:needs|file): .*-->\n+)?```(sh|python)\n((?s:.*?))^```")
FILE = re.compile(r"(?m)^<!-- file: (.*) -->\n+```\w*\n((?s:.*?))^```")
COMMAND = """
def command(arguments):
    from worldgen.cli import run
    try:
        run(arguments)
    except SystemExit as stop:
        assert not stop.code, arguments
"""


def as_python(script):
    """Plain commands run in the page's one process, which spares each its start-up."""
    shell = "import subprocess; subprocess.run(['bash', '-ec', {!r}], check=True)"
    lines = script.replace("\\\n", " ").splitlines()
    if not all(line.startswith("worldgen ") for line in lines):
        return shell.format(ALIAS + script)
    return "\n".join(
        shell.format(ALIAS + line)
        if re.search(r"[|<>$&;*]", line)
        else f"command({shlex.split(line, comments=True)[1:]})"
        for line in lines
    )


def examples(page):
    """Those that need no outside data, in order."""
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, code) for needs, language, code in blocks if not needs]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, world_file, tmp_path):
    (tmp_path / "world").mkdir()
    shutil.copy(world_file, tmp_path / "world")
    for name, code in FILE.findall(page.read_text(encoding="utf-8")):
        (tmp_path / name).write_text(code, encoding="utf-8")
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    for folder in ("tools", "benchmarks"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": search_path, "PYTHONPATH": str(ROOT)}
    # One program runs them all, because a page's examples build on one another.
    steps = [code if kind == "python" else as_python(code) for kind, code in examples(page)]
    program = COMMAND + "\n".join(f"exec({step!r})" for step in steps)
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_reference_is_current():
    for path, text in runpy.run_path(str(ROOT / "tools/reference.py"))["pages"]().items():
        assert path.read_text("utf-8") == text, "run python tools/reference.py"
