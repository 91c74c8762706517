"""Start the window or the command line."""

import gc
import os
import sys

from softcombi_gui.cli.app import for_window, run_command
from softcombi_gui.streams import ensure_streams

YOUNG_OBJECTS = 400_000  # that a command may add before the garbage collector runs: more than its imports make


def main() -> None:
    ensure_streams()
    # The jobs use every core already. OpenBLAS's own threads would only spin, from the moment that it is loaded.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    arguments = sys.argv[1:]
    if (campaign := for_window(arguments)) is None:
        # Imports make objects that live to the end. Searching them for cycles, also at exit, took a third of a command.
        gc.set_threshold(YOUNG_OBJECTS)
        status = run_command(arguments)
        gc.freeze()
        sys.exit(status)
    from softcombi_gui.ui.failed_start import reporting_failure
    from softcombi_gui.ui.system_check import obstacle

    if why := obstacle():
        sys.exit(why)
    with reporting_failure():
        from softcombi_gui.ui.app import run

        sys.exit(run(*campaign))


if __name__ == "__main__":
    main()
