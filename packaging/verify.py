"""Install the last commit in every way that is offered, outside the checkout, and use it. Linux, Xvfb and xdotool.

python3 packaging/verify.py [wheel] [git] [standalone] [start] [readme] [lowest]

With no names it does them all. What it saw of the window is left in build/verify/, if ImageMagick is there.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

from environments import ROOT, create, install, program, run
from trial import Chemist, ordinary_user, require, screen


def wheel(clone: Path, place: Path, chemist: Chemist) -> None:
    """The wheel is built from the source package, so that both are shown to be whole."""
    tools = create(place.with_name("tools"))
    install(tools, "--quiet", "build")
    run(tools, "-m", "build", "--outdir", clone / "dist", clone)
    [built] = (clone / "dist").glob("*.whl")
    tracked = subprocess.check_output(["git", "ls-files", "-z", "softcombi_gui", "resources", "docs"], cwd=clone)
    wanted = {f"softcombi_gui/{name.removeprefix('softcombi_gui/')}" for name in tracked.decode().split("\0")[:-1]}
    with zipfile.ZipFile(built) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    require(held == wanted, f"the wheel and the repository differ in {sorted(held ^ wanted)}")
    _try_installed(built, clone, place, chemist)


def git(clone: Path, place: Path, chemist: Chemist) -> None:
    _try_installed(f"git+{clone.as_uri()}", clone, place, chemist)


def standalone(clone: Path, place: Path, chemist: Chemist) -> None:
    run(sys.executable, clone / "packaging" / "standalone.py")
    [archive] = (clone / "dist").glob("*.tar.gz")
    place.mkdir()
    run("tar", "--extract", f"--file={archive}", "-C", place)
    print(f"  the archive has {archive.stat().st_size / 1e6:.0f} MB")
    shutil.rmtree(clone)
    with _read_only(place):
        chemist.try_out(place / "SoftCombi" / "softcombi", place / "SoftCombi" / "softcombi", is_precompiled=True)
        # numba is told of a processor with no AVX2, which must get the other machine code.
        plain = ("/usr/bin/env", "NUMBA_CPU_NAME=generic", place / "SoftCombi" / "softcombi")
        chemist.run(*plain, "propose", "quick.softcombi", "--size", "4")
        require(not chemist.kernels(), "there is no machine code for an older processor")
        chemist.run("/usr/bin/env", "PATH=/usr/bin:/bin", place / "SoftCombi" / "add-to-desktop")
    entry = chemist.home / ".local/share/applications/softcombi.desktop"
    require(f'Exec="{place}/SoftCombi/softcombi" %f' in entry.read_text(encoding="utf-8"), "no desktop entry")


def start(clone: Path, place: Path, chemist: Chemist) -> None:
    """The start script compiles as it installs, so that the first proposals do not."""
    environment = os.environ | {"SOFTCOMBI_CACHE": str(chemist.home / "kernels")}

    def softcombi(*arguments: str) -> None:
        command = [sys.executable, clone / "packaging" / "start.py", *arguments]
        subprocess.run(command, cwd=chemist.home, env=environment, check=True)

    softcombi("--version")
    chemist.propose_at_once(softcombi)


def readme(clone: Path, place: Path, chemist: Chemist) -> None:
    """The two commands, as whoever runs this script: the package index may need their settings."""
    text = (clone / "README.md").read_text(encoding="utf-8")
    script = [sys.executable, "packaging/start.py"]
    blind = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QPA_PLATFORM"))}
    blind |= {f"XDG_{kind}_HOME": str(chemist.home / kind) for kind in ("CONFIG", "DATA")}
    with chemist.window(
        script, "from the README", {"cwd": clone, "env": blind | {"DISPLAY": chemist.display}}
    ) as press:
        press("ctrl+1")
    require(subprocess.call([*script, "--test", "-q"], cwd=clone, env=blind) == 0, "the tests failed")
    require("python3 packaging/start.py --test" in text, "the README gives other commands")


def lowest(clone: Path, place: Path, chemist: Chemist) -> None:
    """The tests, on the oldest release of each library that pyproject.toml allows. Run it with Python 3.11."""
    tools, python = create(place.with_name("tools")), create(place)
    install(tools, "--quiet", "uv")
    run(
        *(program(place.with_name("tools"), "uv"), "pip", "install", "--python", python, "--resolution=lowest-direct"),
        *("--requirements", clone / "pyproject.toml", "--extra=test", "--editable", clone),
    )
    require(subprocess.call([python, "-m", "pytest", "-q"], cwd=clone) == 0, "the tests failed")


def _try_installed(what: object, clone: Path, place: Path, chemist: Chemist) -> None:
    install(create(place, _shared_python()), "--quiet", what)
    shutil.rmtree(clone)
    with _read_only(place):
        chemist.try_out(program(place, "softcombi"), program(place, "softcombi-window"))


def _shared_python() -> str:
    """One that an ordinary user may run, which a Python in root's home is not."""
    for python in (os.path.realpath(sys.executable), "/usr/bin/python3"):
        if subprocess.call(["/usr/bin/test", "-x", python], **ordinary_user()) == 0:
            return python
    raise RuntimeError("there is no Python that an ordinary user may run")


@contextmanager
def _read_only(folder: Path):
    run("chmod", "-R", "a+rX,a-w", folder)
    try:
        yield
    finally:
        run("chmod", "-R", "u+w", folder)


CHECKS = {check.__name__: check for check in (wheel, git, standalone, start, readme, lowest)}


def main(names: list[str]) -> int:
    if set(names) - set(CHECKS) or not all(map(shutil.which, ("Xvfb", "xdotool"))):
        sys.exit(__doc__)
    outcomes = {}
    for name in names or CHECKS:
        print(f"== {name}", flush=True)
        started, pictures = time.monotonic(), ROOT / "build" / "verify" / name
        shutil.rmtree(pictures, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="Catálisis y más ") as temporary, screen() as display:
            folder = Path(temporary)
            folder.chmod(0o755)
            run("git", "clone", "--quiet", ROOT, folder / "código")
            try:
                CHECKS[name](folder / "código", folder / "sólo lectura", Chemist(folder / "Núria", display, pictures))
                outcomes[name] = f"passed in {time.monotonic() - started:.0f} s"
            except (RuntimeError, SystemExit, subprocess.SubprocessError) as error:
                outcomes[name] = f"FAILED: {error}"
                print(outcomes[name])
    print("\n".join(f"{name}: {outcome}" for name, outcome in outcomes.items()))
    return any(outcome.startswith("FAILED") for outcome in outcomes.values())


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(main(sys.argv[1:]))
