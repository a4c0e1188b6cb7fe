"""Install each dependency at its lower bound, in a new environment, and take `tour.py` there.

python .ci/lowest.py FOLDER
"""

import os
import re
import subprocess
import sys
import tomllib
import venv
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = "dev", "docs"  # extras that the product itself never imports


def main(folder: Path) -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = {
        name: needs for name, needs in project["optional-dependencies"].items() if name not in TOOLS
    }
    needs = sorted({*project["dependencies"], *chain.from_iterable(extras.values())})
    if unbounded := [need for need in needs if ">=" not in need]:
        sys.exit(f"Give a lower bound for: {', '.join(unbounded)}")

    venv.create(folder, with_pip=True)
    python = folder / ("Scripts/python" if os.name == "nt" else "bin/python")
    pinned = [need.replace(">=", "==", 1) for need in needs]
    install = "-m", "pip", "install", "--quiet", "--no-compile", f"{ROOT}[{','.join(extras)}]"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels"), "PYTHONPATH": ""}
    subprocess.run([python, *install, *pinned], env=environment, check=True)
    names = [re.split(r"[\[>]", need)[0] for need in needs]
    return subprocess.run([python, ROOT / ".ci/tour.py", *names], env=environment).returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
