"""Using an installed SoftCombi as a chemist would, on Linux: a campaign by commands, and the window under Xvfb."""

import csv
import os
import pwd
import random
import shutil
import subprocess
import time
import zipfile
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 900  # seconds
FIRST_PROPOSAL = 5  # seconds
LIGANDS = "Ligand,SMILES,Temperature,Yield\nA,CP(C)C,60,10\nB,CCP(CC)CC,80,35\nC,c1ccncc1,70,5\nA,CP(C)C,80,20\n"


class Chemist:
    """An ordinary user with an empty home, and with no program at all on the PATH."""

    def __init__(self, home: Path, display: str, pictures: Path) -> None:
        self.home, self.display, self.pictures = home, display, pictures
        home.mkdir(parents=True)
        environment = {"HOME": str(home), "DISPLAY": display, "LANG": "C.UTF-8", "PATH": str(home / "nothing")}
        self.options = {"cwd": home, "env": environment, "encoding": "utf-8", **ordinary_user()}
        if os.geteuid() == 0:
            shutil.chown(home, "nobody")

    def run(self, *command: object) -> str:
        done = subprocess.run(list(map(str, command)), capture_output=True, timeout=PATIENCE, **self.options)
        require(done.returncode == 0 and "Traceback" not in done.stderr, f"{command}: {done.stdout}{done.stderr}")
        return done.stdout

    def try_out(self, command: Path, window: Path, is_precompiled: bool = False) -> None:
        require(self.run(command, "--version").startswith("softcombi "), "--version says nothing")
        if is_precompiled:
            self.propose_at_once(lambda *arguments: self.run(command, *arguments))
        self.run(command, "new", "Or é.softcombi", "--design", "gold", "--seed", "1")
        with self.window([window, "Or é.softcombi"], "first start", compiles=not is_precompiled):
            pass
        compiled = self.kernels()
        require(compiled or is_precompiled, "the first start left no compiled kernels")
        with self.window([window, "Or é.softcombi"], "second start"):
            pass
        require(self.kernels() == compiled, "the second start compiled kernels again")
        if not is_precompiled:
            self.propose_at_once(lambda *arguments: self.run(command, *arguments))
        self.run_campaign(command)
        self.run_chemistry(command)
        with self.window([window, "Or é.softcombi"], "with results") as press:
            for keys in ("ctrl+1", "ctrl+2", "ctrl+3", "ctrl+5", "ctrl+4", "ctrl+0", "F1", "Escape"):
                press(keys)
        if is_precompiled:
            require(not self.kernels(), f"these were not shipped: {sorted(path.name for path in self.kernels())}")

    def kernels(self) -> dict[Path, int]:
        """What has been compiled into this home, and when."""
        return {path: path.stat().st_mtime_ns for path in self.home.rglob("*.kernel")}

    def propose_at_once(self, softcombi: Callable[..., object]) -> None:
        """A first generation, and one that the model guides: each is quick, and compiles nothing."""
        compiled = self.kernels()
        softcombi("new", "quick.softcombi", "--design", "gold", "--seed", "1")
        for which in ("first", "second"):
            before = os.times()
            softcombi("propose", "quick.softcombi", "--size", "12", "--out", f"{which}.csv")
            _, _, user, system, clock = (end - start for start, end in zip(before, os.times(), strict=True))
            print(f"  {which} proposal: {clock:.1f} s on the clock, {user + system:.1f} s of processor")
            # A busy machine lengthens the one, and several cores the other.
            require(min(clock, user + system) < FIRST_PROPOSAL, f"the {which} proposal was slow")
            self._fill_in(self.home / f"{which}.csv")
            softcombi("import", "quick.softcombi", f"{which}.csv")
        require(any("predicted" in name for name in _rows(self.home / "second.csv")[0]), "no model guided it")
        require(self.kernels() == compiled, "a proposal compiled kernels")

    def run_campaign(self, command: Path) -> None:
        def softcombi(verb: str, *arguments: str) -> str:
            return self.run(command, verb, "Or é.softcombi", *arguments)

        softcombi("propose", "--size", "12", "--out", "première.csv")
        self._fill_in(self.home / "première.csv")
        softcombi("import", "première.csv")
        softcombi("propose", "--size", "6", "--out", "deuxième.xlsx", "--batch-mass", "1")
        softcombi("import", "deuxième.xlsx")
        softcombi("train")
        softcombi("propose", "--size", "6", "--out", "troisième.csv", "--strategy", "classic")
        softcombi("report", "--out", "rapport.html")
        softcombi("export", "--out", "tout.csv")
        states = [row["state"] for row in _rows(self.home / "tout.csv")]
        require(states == ["measured"] * 12 + ["pending"] * 12, f"the campaign holds {states}")
        self.run(command, "rehearse", "odhp", "--campaigns", "2", "--size", "6", "--experiments", "12")
        self.run(command, "study", "distribution")
        for name, start in {"f.pdf": b"%PDF", "f.svg": b"<?xml", "f.png": b"\x89PNG", "f.tif": b"II*"}.items():
            softcombi("figure", "--x", "Conversion", "--y", "Selectivity", "--out", name)
            require((self.home / name).read_bytes().startswith(start), f"{name} is not what its name says")

    def run_chemistry(self, command: Path) -> None:
        """A Preparation worksheet, which needs the periodic table, and molecules, which need RDKit."""
        self.run(command, "new", "m.softcombi", "--design", "methanol")
        self.run(command, "propose", "m.softcombi", "--size", "24", "--strategy", "optimal", "--terms", "main")
        self.run(command, "export", "m.softcombi", "--out", "m.xlsx", "--batch-mass", "1")
        with zipfile.ZipFile(self.home / "m.xlsx") as workbook:
            require(b'"Preparation"' in workbook.read("xl/workbook.xml"), "there is no Preparation worksheet")
        (self.home / "ligands.csv").write_text(LIGANDS, encoding="utf-8")
        self.run(command, "new", "ligands.softcombi", "--from-sheet", "ligands.csv", "--accept")
        require('smiles="CP(C)C"' in self.run(command, "design", "ligands.softcombi"), "the SMILES were not read")
        self.run(command, "learn", "ligands.softcombi", "ligands.csv")
        self.run(command, "propose", "ligands.softcombi", "--size", "2", "--out", "next.csv")

    @contextmanager
    def window(self, command: list[object], name: str, options: dict | None = None, compiles: bool = False):
        """Yields a function that presses keys. The window must close when asked, with no error logged."""
        started = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options or self.options)
        try:
            while not (found := self._xdotool("search", "--onlyvisible", "--name", "SoftCombi$")):
                require(process.poll() is None and time.monotonic() < started + PATIENCE, "no window opened")
                time.sleep(0.2)
            shown = time.monotonic()
            while compiles and not self.kernels() and time.monotonic() < shown + 60:
                time.sleep(0.5)
            self._photograph(name)  # of a first start, while it is compiling
            _wait_until_idle(process.pid)
            print(f"  {name}: window after {shown - started:.1f} s, idle by {time.monotonic() - started:.0f} s")
            self._xdotool("windowfocus", "--sync", found.split()[0])

            def press(keys: str) -> None:
                self._xdotool("key", keys)
                _wait_until_idle(process.pid)
                self._photograph(f"{name}, {keys}")

            yield press
            self._xdotool("windowfocus", "--sync", found.split()[0], "key", "ctrl+q")
            require(process.wait(60) == 0, f"the window ended with status {process.returncode}")
        finally:
            if process.poll() is None:
                self._photograph(f"{name}, stuck")
                os.killpg(process.pid, 9)
            logged = "".join(log.read_text(encoding="utf-8") for log in self.home.rglob("softcombi.log"))
            require(not logged, f"the window logged:\n{logged}")

    def _xdotool(self, *arguments: str) -> str:
        environment = os.environ | {"DISPLAY": self.display}
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout

    def _photograph(self, name: str) -> None:
        if shutil.which("import"):  # ImageMagick
            self.pictures.mkdir(parents=True, exist_ok=True)
            subprocess.run(["import", "-display", self.display, "-window", "root", self.pictures / f"{name}.png"])

    def _fill_in(self, sheet: Path) -> None:
        rows, rng = _rows(sheet), random.Random(0)
        for row in rows:
            row.update({name: rng.randint(10, 90) for name in row if name.startswith(("Conversion", "Selectivity"))})
        with sheet.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


def ordinary_user() -> dict:
    """What makes `subprocess` run as one. Permissions would not hold for root."""
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise RuntimeError(complaint)


@contextmanager
def screen():
    """The name of a display of our own."""
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def _rows(sheet: Path) -> list[dict]:
    return list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))


def _wait_until_idle(session: int) -> None:
    """Until the processes have hardly wanted a processor for two seconds. On a busy machine, waiting counts."""

    def runnable() -> bool:
        for thread in Path("/proc").glob("[0-9]*/task/*/stat"):
            try:
                state, _, _, owner, *_ = thread.read_text(encoding="latin-1").rpartition(")")[2].split()
            except (OSError, ValueError):
                continue  # it has just ended
            if int(owner) == session and state in "RD":
                return True
        return False

    looks, deadline = [], time.monotonic() + PATIENCE
    while len(looks) < 10 or sum(looks[-10:]) > 2:
        require(time.monotonic() < deadline, "the window never came to rest")
        looks.append(runnable())
        time.sleep(0.2)
