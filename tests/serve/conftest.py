import threading

import pytest

from worldgen.serve import listen, make_server


@pytest.fixture(scope="package")
def address(world):
    """Of a real server of the usual world, on a port of its own."""
    server = make_server(world)
    with listen(0) as socket:
        assert socket.getsockname()[0] == "127.0.0.1"
        port = socket.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([socket],))
        thread.start()
        yield f"http://127.0.0.1:{port}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def peak(world):
    """The latitude and longitude of the highest ground that is well within Mercator's map."""
    cell = (world["elevation"] * (abs(world["lat"]) < 40)).argmax()
    return float(world["lat"].flat[cell]), float(world["lon"].flat[cell])
