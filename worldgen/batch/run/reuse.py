"""Build once the stages that several worlds have in common, whichever workers those fall to."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from worldgen.batch.run.locks import locked
from worldgen.build.pipeline import Fields, run_stage
from worldgen.build.stage_keys import StageKeys
from worldgen.config.schema import Config
from worldgen.core.stage import Stage
from worldgen.sphere.grid import Grid, read_only

_PATIENCE_S = 900  # for a worker that is building the same stage; after that we build it too


class Reuse:
    """A stage runner for one world. `caches` has a folder for each stage that others share."""

    def __init__(self, caches: Mapping[str, Path]) -> None:
        self._caches = caches
        self._keys = StageKeys()

    def __call__(self, stage: Stage, config: Config, grid: Grid, fields: Fields) -> Fields:
        key = self._keys.key(stage, config, fields) if self._caches else ""
        if stage.name not in self._caches:
            return run_stage(stage, config, grid, fields)
        path = self._caches[stage.name] / f"{key}.npz"
        path.parent.mkdir(exist_ok=True)
        with locked(path.with_suffix(".lock"), _PATIENCE_S):
            # The archive's checksums expose one whose writer was cut off.
            with suppress(OSError, BadZipFile, ValueError, EOFError), np.load(path) as archive:
                return {name: read_only(archive[name]) for name in archive.files}
            results = run_stage(stage, config, grid, fields)
            with suppress(OSError):
                partial = path.with_suffix(".partial.npz")
                np.savez(partial, **results)  # type: ignore[arg-type]
                partial.replace(path)
            return results
