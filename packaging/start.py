"""Install SoftCombi into an environment of its own, .venv, if that has not been done, and start it.

python3 packaging/start.py                  open the window
python3 packaging/start.py COMMAND ...      run a command of softcombi, such as --help
python3 packaging/start.py --test ...       run the tests, with no screen; the rest goes to pytest
"""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec

if sys.version_info < (3, 11):  # noqa: UP036  (any Python may be asked to run this)
    sys.exit("SoftCombi needs Python 3.11 or later, from python.org. This is Python " + sys.version.split()[0] + ".")

from environments import ROOT, create, install, program, succeeds

sys.path.insert(1, str(ROOT))

from softcombi_gui.ui import system_check

ENVIRONMENT = ROOT / ".venv"


def main(arguments):
    testing = arguments[:1] == ["--test"]
    if testing:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    lacking = system_check.missing() if testing or not arguments else []
    if sys.platform == "linux" and not find_spec("ensurepip"):  # Debian and Ubuntu package it apart
        lacking.append(system_check.SystemPackage("ensurepip", f"python3.{sys.version_info.minor}-venv", "python"))
    if lacking and not administer(system_check.installing(lacking)):
        sys.exit(system_check.remedy(lacking))
    python = prepare("test" if testing else "")
    if testing:
        return subprocess.call([python, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([python, "-P", "-m", "softcombi_gui", *arguments])


def prepare(extra):
    """The environment's Python. Nothing is fetched unless the requirements have changed or the folder has moved."""
    python, record = program(ENVIRONMENT, "python"), ENVIRONMENT / f"installed-{extra or 'window'}"
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if record.is_file() and record.read_text(encoding="ascii") == state and succeeds(python, "--version"):
        return python
    print("Installing SoftCombi into its own environment. The first time, this takes a few minutes.", flush=True)
    install(create(ENVIRONMENT), "--editable", f"{ROOT}[{extra}]" if extra else ROOT)
    # Python before 3.13 reads this file in the system's code page, which would garble a path with accents.
    for link in ENVIRONMENT.glob("**/site-packages/*softcombi*.pth"):
        link.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", encoding="ascii")
    precompile(python)
    for done in (record, ENVIRONMENT / "installed-window"):
        done.write_text(state, encoding="ascii")
    return python


def precompile(python):
    """If this fails, the program compiles what it needs as it goes."""
    print("Compiling the search routines for this computer. This takes about a minute.", flush=True)
    succeeds(python, "-P", "-m", "softcombi_gui.precompile")


def administer(commands):
    """Run commands as the administrator, if that is who we are or the user agrees. Returns whether they ran."""
    sudo = ["sudo"] if os.geteuid() else []
    if not commands or (sudo and not (shutil.which("sudo") and sys.stdin.isatty())):
        return False
    lines = "".join(f"    {shlex.join(sudo + command)}\n" for command in commands)
    print(f"Some system packages are missing. This installs them:\n\n{lines}", flush=True)
    if sudo and input("Go ahead? [Y/n] ").strip().lower() not in ("", "y", "yes"):
        return False
    # A failed refresh of the lists need not stop the installation.
    return [subprocess.call(sudo + command) for command in commands][-1] == 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
