"""Start the window or the command line."""

import sys

from softcombi_gui.cli.app import for_window, run_command


def main() -> None:
    arguments = sys.argv[1:]
    if (campaign := for_window(arguments)) is None:
        sys.exit(run_command(arguments))
    from softcombi_gui.ui.system_check import obstacle

    if why := obstacle():
        sys.exit(why)
    from softcombi_gui.ui.app import run

    sys.exit(run(*campaign))


if __name__ == "__main__":
    main()
