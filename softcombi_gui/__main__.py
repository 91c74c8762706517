"""Start the window or the command line."""

import sys

from softcombi_gui.cli.app import for_window, run_command
from softcombi_gui.streams import ensure_streams


def main() -> None:
    ensure_streams()
    arguments = sys.argv[1:]
    if (campaign := for_window(arguments)) is None:
        sys.exit(run_command(arguments))
    from softcombi_gui.ui.failed_start import reporting_failure
    from softcombi_gui.ui.system_check import obstacle

    if why := obstacle():
        sys.exit(why)
    with reporting_failure():
        from softcombi_gui.ui.app import run

        sys.exit(run(*campaign))


if __name__ == "__main__":
    main()
