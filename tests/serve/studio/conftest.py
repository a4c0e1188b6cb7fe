import pytest

from tests.serve.studio.driving import SMALL, running
from tests.support import ROOT


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@pytest.fixture
def studio():
    with running() as client:
        client.change("Small", settings=SMALL)
        yield client
