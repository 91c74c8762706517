import os
import subprocess
import sys
from pathlib import Path


def test_a_model_and_a_strategy_each_take_one_registry_line(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-m", "tests.extensions.trial"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
