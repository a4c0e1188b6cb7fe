"""Running and reading batches."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from worldgen.api.validation import public
from worldgen.batch.results.table import read_table
from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenWarning
from worldgen.core.files import PathLike
from worldgen.plugins.loading import StagesLike


@public
def run_batch(
    config: PathLike | None = None,
    *,
    output: PathLike,
    seeds: Iterable[int] | int | str | None = None,
    vary: Mapping[str, Any] | None = None,
    resolution: int | None = None,
    settings: Mapping[str, Any] | None = None,
    stages: StagesLike = None,
    heightmap: PathLike | None = None,
    sketch: PathLike | None = None,
    where: Iterable[str] | str | None = None,
    stop_after: int | None = None,
    images: bool | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Array:
    """Build many worlds from one config, or resume doing so.

    Parameters
    ----------
    config : str or path, optional
        A batch file, or anything that `generate` takes. The other arguments overrule it.
    output : str or path
        A new folder, or that of a batch to resume.
    seeds : int, iterable of int or str, optional
        The seeds, such as `range(1, 101)` or `"1-100, 250"`. The default is one seed.
    vary : mapping, optional
        Values to try for config keys, as in `{"planet.axial_tilt_deg": [0, 20, 40]}`. Every
        combination is built, with every seed.
    resolution : int, optional
        Cells along the edge of a cube face.
    settings : mapping, optional
        Config keys to change for all worlds, and keys of `[batch]` such as `"batch.maps"`.
    stages : stage, str or list of them, optional
        Your own stages, as for `generate`.
    heightmap : str or path, optional
        A map of heights for all worlds.
    sketch : str or path, optional
        A drawing for all worlds.
    where : str or list of str, optional
        Conditions that a world must meet to be kept, such as `"3 <= continents <= 5"`.
    stop_after : int, optional
        Stop once this many worlds are kept.
    images : bool, optional
        Whether to draw each world's pictures. They are drawn by default.
    workers : int, optional
        How many worlds to build at once. The default is as many as cores and memory allow.
    scheduler : str, optional
        The address of a Dask scheduler, on whose workers to run.

    Returns
    -------
    numpy.ndarray
        The batch's table, as `load_batch` gives it.

    Raises
    ------
    WorldgenError
        If the plan is not valid, or the folder holds a different experiment.

    Warns
    -----
    WorldgenWarning
        If some worlds failed, which does not stop the rest, or have climates not to be trusted.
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
    return read_table(Path(output))


@public
def load_batch(folder: PathLike) -> Array:
    """Read a batch's index, even while the batch is running.

    Parameters
    ----------
    folder : str or path
        A folder that `run_batch` or `worldgen batch` wrote, in this or an earlier release.

    Returns
    -------
    numpy.ndarray
        A structured array, which `pandas.DataFrame` takes as it is. It has a row for each world,
        and the columns of `index.csv`. `path` is ready for `load`. A world that failed has an
        empty path, and NaN for its statistics.

    Raises
    ------
    WorldgenError
        If the folder holds no batch, or a damaged one.
    """
    return read_table(Path(folder))
