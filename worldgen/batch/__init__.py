"""Many worlds from one config: sweeps, samples and seed searches."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from worldgen.batch.results.table import load_batch
from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenWarning
from worldgen.core.files import PathLike

if TYPE_CHECKING:
    from worldgen.plugins.loading import StagesLike

__all__ = ["load_batch", "run_batch"]


def run_batch(
    config: PathLike | None = None,
    *,
    output: PathLike,
    seeds: Iterable[int] | int | str | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    resolution: int | None = None,
    settings: Mapping[str, Any] | None = None,
    stages: "StagesLike" = None,
    heightmap: PathLike | None = None,
    sketch: PathLike | None = None,
    where: Iterable[str] | str | None = None,
    stop_after: int | None = None,
    images: bool | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Array:
    """Run or resume a batch in the folder `output`, and return its table, as `load_batch` does.

    `config` is a batch file, or anything that `generate` takes, and the other arguments change it.
    `vary` lists values for config keys, as in `{"planet.axial_tilt_deg": [0, 20, 40]}`. `settings`
    takes the keys of `[batch]` too, as in `{"batch.maps": ["koppen"]}`. Worlds that fail do not
    stop the rest: they get a warning, and the status "failed".
    """
    from worldgen.batch.plan.experiment import read_experiment
    from worldgen.batch.run.runner import run_plan
    from worldgen.config.settings import flattened

    own = {"seeds": seeds, "vary": vary, "where": where, "stop_after": stop_after, "images": images}
    files = {"heightmap.file": heightmap, "sketch.file": sketch}
    given = flattened({"resolution": resolution, **files, "batch": own})
    changes = [*flattened(settings or {}), *(each for each in given if each.value is not None)]
    plan = read_experiment(config, changes, stages)
    counts = run_plan(plan, Path(output), workers, scheduler).counts
    if counts["failed"]:
        notice = f"{counts['failed']} of the worlds failed: see `error`."
        warnings.warn(notice, WorldgenWarning, stacklevel=3)
    return load_batch(output)
