"""Start the window or the command line."""

import sys

from softcombi_gui.cli.app import is_for_window, run_command


def main() -> None:
    arguments = sys.argv[1:]
    if not is_for_window(arguments):
        sys.exit(run_command(arguments))
    from softcombi_gui.ui.app import run

    sys.exit(run(arguments[0] if arguments else None))


if __name__ == "__main__":
    main()
