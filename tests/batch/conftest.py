import json
import secrets
from contextlib import ExitStack

import pytest

from tests.batch.helpers import start
from worldgen.batch.results import plots
from worldgen.batch.run.task import Outcome
from worldgen.core.statistics import STATISTICS


@pytest.fixture
def pretend(inline, monkeypatch):
    """A pool whose worlds cost nothing: each statistic is the seed, and seed 13 fails."""
    figure = plots._figure  # its panels would all be alike, so one will do
    monkeypatch.setattr(plots, "_figure", lambda *given: figure(*given[:-1], given[-1][:1]))

    def run(task):
        seed = task.settings["seed"]
        if seed == 13:
            return Outcome("failed", "=unlucky <b>")
        if not all(condition.holds(seed % 10) for condition in task.conditions):
            return Outcome("rejected")
        draft = task.scratch / secrets.token_hex(8)
        draft.mkdir()
        (draft / "world.h5").write_text(json.dumps(task.settings))
        return Outcome("ok", "", dict.fromkeys(STATISTICS, seed), draft.name)

    inline.run = run
    return inline


@pytest.fixture
def launch():
    """Start programs that are stopped when the test ends."""
    with ExitStack() as stack:

        def run(*arguments, **options):
            process = stack.enter_context(start(*arguments, **options))
            stack.callback(process.kill)
            return process

        yield run
