"""A studio that the test itself starts on the loopback address, and a client for it."""

import json
import re
import shlex
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np

import worldgen
from worldgen.serve import listen, server_for
from worldgen.serve.studio import open_studio

# Quick to drift, and too coarse to need a preview.
SMALL = {"seed": 1, "resolution": 48, "drift.duration_myr": 20}


class Client:
    def __init__(self, page):
        self.page, self.parts = page, urlsplit(page)
        assert self.parts.hostname == "127.0.0.1"

    def ask(self, path, body=None, **headers):
        """As the page would. A header of None is left out, and a path may start from the root."""
        headers = {"Origin": f"http://{self.parts.netloc}"} | headers
        sent = json.dumps(body).encode() if isinstance(body, dict | str) else body
        connection = HTTPConnection(self.parts.netloc, timeout=300)
        connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else self.parts.path + path,
            sent,
            {name.replace("_", "-"): value for name, value in headers.items() if value},
        )
        answer = connection.getresponse()
        answer.body = answer.read()
        answer.text = answer.body.decode(errors="replace")
        connection.close()
        return answer

    def json(self, path, body=None):
        answer = self.ask(path, body)
        assert answer.status == 200, answer.text
        return json.loads(answer.body)

    def change(self, label="Test", **parts):
        return self.json("change", {"label": label, **parts})

    def states(self):
        """Each one until the build has ended."""
        yield (state := self.json("state"))
        while state["isBuilding"]:
            yield (state := self.json(f"state?after={state['revision']}"))

    def settled(self):
        return list(self.states())[-1]

    def upload(self, file):
        return self.json(f"upload?{urlencode({'name': Path(file).name})}", Path(file).read_bytes())

    def download(self, kind, **options):
        return self.ask(self.json("download/make", {"kind": kind, "options": options})["url"]).body

    def world(self):
        Path("downloaded.h5").write_bytes(self.download("world"))
        return worldgen.load("downloaded.h5")


@contextmanager
def running(source=None, output=None):
    with open_studio(source, output) as studio, listen(0) as socket:
        server = server_for(studio.app)
        thread = threading.Thread(target=server.run, args=([socket],))
        thread.start()
        try:
            yield Client(f"http://127.0.0.1:{socket.getsockname()[1]}/{studio.token}/")
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


@contextmanager
def process(*arguments):
    """The real command, which is killed with no warning at the end."""
    command = [sys.executable, "-m", "worldgen", "studio", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield Client(re.search(r"http://\S+", server.stderr.readline())[0])
        finally:
            server.kill()


def run_shown(cli, commands):
    """Run commands as the page shows them, and return each one's output."""
    outputs = []
    for line in commands.splitlines():
        program, *arguments = shlex.split(line)
        done = cli(*arguments, *["--no-images"] * (arguments[0] in ("generate", "batch")))
        assert (program, done.status) == ("worldgen", 0), done.err
        outputs.append(Path(arguments[-1].removeprefix("--output=")))
    return outputs


def assert_same_world(ours, theirs):
    assert ours.config == theirs.config and list(ours) == list(theirs)
    for name in worldgen.dataset.stored_fields(theirs):
        np.testing.assert_array_equal(ours[name], theirs[name], name)


def open_sea(world):
    """The latitude and longitude of the deepest low-latitude sea that is far from any land."""
    lat, lon = world["lat"].ravel(), world["lon"].ravel()
    points = worldgen.sphere.geometry.from_lat_lon(lat, lon)
    tried = np.flatnonzero(abs(lat) < 35)[::23]
    nearness = (points[:, tried].T @ points[:, world["elevation"].ravel() > 0]).max(axis=1)
    cell = tried[nearness.argmin()]
    return round(float(lat[cell]), 2), round(float(lon[cell]), 2)
