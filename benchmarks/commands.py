"""Time whole worldgen processes against WorldEngine 0.20, on a quiet Linux machine.

python -m venv .venv-peer && .venv-peer/bin/pip install worldengine==0.20.0
python benchmarks/commands.py .venv-peer/bin/worldengine

Exits with 1 if a figure misses its target.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import WORLDGEN, Cost, cost, time_w

SEEDS = 1, 2, 3


def generate(*options: object, seeds: tuple[int, ...] = SEEDS) -> Cost:
    """The median over the seeds."""
    costs = []
    for seed in seeds:
        Path("world.h5").unlink(missing_ok=True)
        costs.append(cost(*WORLDGEN, "generate", "--seed", seed, "-o", ".", *options))
    return Cost(*map(median, zip(*costs, strict=True)))


def bare(resolution: int, threads: int = 2, seeds: tuple[int, ...] = SEEDS) -> Cost:
    return generate("--resolution", resolution, "--threads", threads, "--no-images", seeds=seeds)


def report(name: str, value: float, unit: str, low: float = 0, high: float = float("inf")) -> bool:
    holds = low <= value <= high
    target = f"at least {low:g}" if low else f"at most {high:.3g}"
    print(f"{name:<42}{value:8.3f} {unit:<8}{target}{'' if holds else '  MISSED'}", flush=True)
    return holds


def batch_of(count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return cost(
            *WORLDGEN, "batch", "--seeds", f"1-{count}", "--no-images", "-o", folder
        ).seconds


def measure(peer: Path) -> bool:
    # Each round times the peer too, so that a change in the machine's own speed slows both alike.
    w = time_w(peer)
    held = [report("first run ever", generate(seeds=(1,)).seconds / w, "W", high=0.8)]
    rounds = [
        (time_w(peer), generate().seconds, batch_of(20) / 20, bare(512).seconds) for _ in range(3)
    ]
    w, defaults, in_batch, at_512 = map(median, zip(*rounds, strict=True))
    print(f"W = {w:.1f} s")
    held.append(report("generate with defaults", defaults / w, "W", high=1 / 9))
    held.append(report("each of a batch of 20, no images", in_batch / w, "W", high=1 / 32))
    held.append(report("resolution 512, no images", at_512 / w, "W", high=1 / 9))
    held.append(report("its world.h5", Path("world.h5").stat().st_size / 1e6, "MB", high=30))

    mistake = "generate --set sea.water=1"
    for answer in ("--help", "config", "info world.h5", mistake):
        status = 2 if answer == mistake else 0
        taken = median(cost(*WORLDGEN, *answer.split(), status=status).seconds for _ in range(5))
        held.append(report(answer, taken / w, "W", high=1 / 15))

    gain = median(bare(1024, 1, (s,)).seconds / bare(1024, 2, (s,)).seconds for s in SEEDS)
    held.append(report("2 threads against 1, resolution 1024", gain, "times", low=1.5))
    largest = bare(2048, seeds=(1,))
    held.append(report("resolution 2048 against 512", largest.seconds / at_512, "times", high=20))
    held.append(report("its peak memory", largest.peak_bytes / (6 * 2048**2), "B/cell", high=250))
    return all(held)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    worldengine = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["NUMBA_CACHE_DIR"] = scratch  # empty, so that the first run compiles
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        sys.exit(not measure(worldengine))
