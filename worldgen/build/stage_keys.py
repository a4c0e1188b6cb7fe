"""Keys under which a stage's result can be cached and used again."""

import hashlib
import json

from worldgen.build.pipeline import Fields, deciding_settings
from worldgen.climate.refine import MONTHLY
from worldgen.config.schema import Config
from worldgen.core.stage import Stage
from worldgen.core.version import VERSION


class StageKeys:
    """For one world. Ask for the key of every stage, in the order in which they run."""

    def __init__(self) -> None:
        self._writers: dict[str, str] = {}  # the key of the stage that last wrote each field

    def key(self, stage: Stage, config: Config, fields: Fields) -> str:
        """A digest of all that decides a stage's result. An input stands for its writer's key."""
        inputs = [
            self._writers.get(field.name) or hashlib.sha256(fields[field.name].data).hexdigest()
            for field in stage.reads
            if field.name in self._writers or field.name not in MONTHLY  # others decide the months
        ]
        causes = [VERSION, stage.name, deciding_settings(stage, config), inputs]
        key = hashlib.sha256(json.dumps(causes).encode()).hexdigest()
        self._writers.update({field.name: key for field in stage.writes})
        return key
