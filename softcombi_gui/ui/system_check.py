"""Checks for a display and for the Linux libraries that Qt needs. Without them Qt aborts with no useful message.

Only the standard library is used: `packaging/start.py` calls this before anything is installed.
"""

import ctypes
import os
import shlex
import shutil
import sys
from typing import NamedTuple


class SystemPackage(NamedTuple):
    """A shared library, and the package that holds it on Debian and on Arch."""

    file: str
    debian: str
    arch: str


ALWAYS = (
    SystemPackage("libEGL.so.1", "libegl1", "libglvnd"),
    SystemPackage("libGL.so.1", "libgl1", "libglvnd"),
    SystemPackage("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    SystemPackage("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    SystemPackage("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    SystemPackage("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
)
ON_X11 = (
    SystemPackage("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    SystemPackage("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    SystemPackage("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    SystemPackage("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    SystemPackage("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    SystemPackage("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    SystemPackage("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    SystemPackage("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    SystemPackage("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
)
NO_SCREEN = "There is no screen to open the window on. Run it on a desktop, or see: softcombi --help"


def obstacle() -> str:
    """Why the window cannot open, with the remedy; empty when it can."""
    if not _platform():
        return NO_SCREEN
    return remedy(lacking) if (lacking := missing()) else ""


def remedy(lacking: list[SystemPackage]) -> str:
    """The message that tells the user how to install these libraries."""
    if commands := installing(lacking):
        sudo = "sudo " if os.geteuid() else ""
        line = " && ".join(sudo + shlex.join(command) for command in commands)
        return f"SoftCombi needs system packages that are missing. Install them with:\n\n    {line}\n"
    return (
        f"SoftCombi needs system libraries that are missing. Install them: {', '.join(each.file for each in lacking)}"
    )


def missing() -> list[SystemPackage]:
    """The libraries that Qt needs here and that cannot be loaded."""
    if sys.platform != "linux":
        return []
    return [library for library in (*ALWAYS, *(ON_X11 if _platform() == "xcb" else ())) if not _loads(library.file)]


def installing(libraries: list[SystemPackage]) -> list[list[str]]:
    """The commands, to run as root, that install these with this system's package manager; none if it is unknown."""
    by_file = [f"{library.file}()(64bit)" for library in libraries]  # RPM finds the package itself
    managers = {
        "apt-get": [["update"], ["install", "-y", "--no-install-recommends", *(each.debian for each in libraries)]],
        "dnf": [["install", "-y", *by_file]],
        "zypper": [["install", "-y", *by_file]],
        "pacman": [["-S", "--needed", "--noconfirm", *dict.fromkeys(library.arch for library in libraries)]],
    }
    manager = next(filter(shutil.which, managers), "")
    return [[manager, *arguments] for arguments in managers.get(manager, [])]


def _platform() -> str:
    """The Qt platform plugin that will be used; empty if there is no display."""
    if sys.platform != "linux":
        return "native"
    found = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb" if os.environ.get("DISPLAY") else ""
    return os.environ.get("QT_QPA_PLATFORM") or found


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True
