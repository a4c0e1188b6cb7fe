import os
import subprocess
import sys


def test_a_pipe_gets_utf_8_whatever_the_code_page(tmp_path):
    command = sys.executable, "-m", "worldgen", "info", tmp_path / "Łódź 東京.h5"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert (
        "Łódź 東京" in subprocess.run(command, env=environment, capture_output=True).stderr.decode()
    )
