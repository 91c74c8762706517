"""The machine code that the stand-alone application ships, so that the chemist's computer compiles nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from numba.core.codegen import get_host_cpu_features

from softcombi_gui.machine_code import runnable


def write_kernels(folder: Path) -> None:
    """Compile every kernel for each portable instruction set. That runs them, so this processor must have the set."""
    shutil.rmtree(folder, ignore_errors=True)
    for features in runnable(get_host_cpu_features()):
        target = {"SOFTCOMBI_CACHE": str(folder), "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
        subprocess.run([sys.executable, "-P", "-m", "softcombi_gui.precompile"], env=os.environ | target, check=True)
