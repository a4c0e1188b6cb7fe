"""The manual's examples run, its links lead somewhere, and its reference matches the code."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ALIAS = 'worldgen() { python -m worldgen "$@"; }\n'
BLOCK = re.compile(r"(?m)^(<!-- (?:needs|file): .*-->\n+)?```(sh|python)\n((?s:.*?))^```")
WIDE = re.compile(r"--width (\d{4})")  # made small for speed, and kept odd or even
FILE = re.compile(r"(?m)^<!-- file: (.*) -->\n+```\w*\n((?s:.*?))^```")


def examples(page):
    """Those that need no outside data, in order."""
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, code) for needs, language, code in blocks if not needs]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, cli, world_file, tmp_path, monkeypatch, request):
    (tmp_path / "world").mkdir()
    shutil.copy(world_file, tmp_path / "world")
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    for name, code in FILE.findall(page.read_text(encoding="utf-8")):
        (tmp_path / name).write_text(code, encoding="utf-8")
        request.addfinalizer(partial(sys.modules.pop, Path(name).stem, None))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    if page.name != "stages.md":  # whose workers must find a user's stage
        request.getfixturevalue("inline")
    names = {}  # a page's examples build on one another
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
            continue
        small = WIDE.sub(lambda wide: f"--width {256 + int(wide[1]) % 2}", code)
        for line in small.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            # A plain command runs in this process, which spares it its start-up.
            if words[0] == "worldgen" and not {"|", ">", ">>", "&&"} & set(words):
                is_bare = words[1] == "generate" and page.name != "guide.md"  # one draws for all
                done = cli(*words[1:], *["--no-images"] * is_bare)
                assert done.status == 0, done.err
            else:
                subprocess.run(["bash", "-ec", ALIAS + line], check=True)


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
