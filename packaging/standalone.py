"""Build the stand-alone application for this system, into dist/. It needs only Python 3.11 or later.

python3 packaging/standalone.py
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from environments import ROOT, create, install, program, run

HERE, WORK, DIST = ROOT / "packaging", ROOT / "build", ROOT / "dist"


def main() -> None:
    # An environment of its own, so that nothing else that is installed is swept into the application.
    python = create(WORK / "environment")
    install(python, "--no-compile", f"{ROOT}[postgresql,standalone]")
    run(
        program(WORK / "environment", "pyinstaller"),
        *("--noconfirm", "--clean", "--log-level=WARN", "--workpath", WORK, "--distpath", DIST),
        HERE / "softcombi.spec",
    )
    version = subprocess.check_output([DIST / "SoftCombi" / "softcombi", "--version"], text=True).split()[-1]
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name = f"SoftCombi-{version}-{system}-{platform.machine().lower()}"
    print("Built", {"linux": for_linux, "windows": for_windows, "macos": for_macos}[system](name, version))


def for_linux(name: str, version: str) -> Path:
    shutil.copytree(HERE / "linux", DIST / "SoftCombi", dirs_exist_ok=True)
    shutil.copy(ROOT / "resources" / "icons" / "softcombi.svg", DIST / "SoftCombi")
    run("tar", "--create", "--gzip", "--owner=0", "--group=0", f"--file={DIST / name}.tar.gz", "-C", DIST, "SoftCombi")
    return DIST / f"{name}.tar.gz"


def for_windows(name: str, version: str) -> Path:
    """An installer where Inno Setup is at hand, and otherwise a zip file, which associates no files."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "")) / "Inno Setup 6"
    if compiler := shutil.which("iscc") or shutil.which("iscc", path=usual):
        run(compiler, "/Q", f"/DVersion={version}", f"/O{DIST}", f"/F{name}", HERE / "windows" / "softcombi.iss")
        return DIST / f"{name}.exe"
    return Path(shutil.make_archive(str(DIST / name), "zip", DIST, "SoftCombi"))


def for_macos(name: str, version: str) -> Path:
    run("ditto", "-c", "-k", "--keepParent", DIST / "SoftCombi.app", DIST / f"{name}.zip")  # it keeps the links
    return DIST / f"{name}.zip"


if __name__ == "__main__":
    main()
