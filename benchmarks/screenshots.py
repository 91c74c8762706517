"""Make the pictures of the README and the manual, by working the real window.

    xvfb-run -a -s "-screen 0 1920x1200x24" python -m benchmarks.screenshots [--every-panel FOLDER]

With --every-panel it instead pictures each panel, empty and full, in both themes and at two sizes, for looking over.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path
from unittest.mock import patch

from softcombi_gui.bundled import bundled
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.optimise.panel import OptimisePanel
from softcombi_gui.ui.shell.pages import PANELS
from tests.ui import tutorial
from tests.ui.user import newcomer, pause

IMAGES = bundled("docs") / "images"
SEED = 7


def take(user, path):
    user.settle()
    if isinstance(user.page, OptimisePanel):
        user.waitUntil(lambda: not user.page.results.live.playing)
    user.window.status_bar.message.clear()
    pause(400)
    user.settle()
    user.window.grab().save(str(path), quality=0)
    print(path)


def play(user, generations):
    user.go("Optimise")
    for _ in range(generations):
        user.click("Propose")
        user.click("Accept and run in the virtual lab")
    user.click("Propose")


def for_the_manual(user, answers, folder):
    tutorial.follow(user, answers, folder, lambda name=None: name and take(user, IMAGES / f"tutorial-{name}.png"))
    user.go("Home")
    user.click("Ethane to ethene")
    user.window.resize(1400, 840)
    play(user, 2)
    take(user, IMAGES / "window.png")


def every_panel(user, folder):
    def round_of(state, pages):
        for mode, size in product(("light", "dark"), ((1280, 720), (1920, 1080))):
            theme.apply(mode)
            user.window.resize(*size)
            for page in pages:
                user.go(page)
                take(user, folder / f"{state}-{mode}-{size[0]}-{page}.png")

    folder.mkdir(parents=True, exist_ok=True)
    round_of("closed", ["Home", "Design"])
    user.go("Home")
    user.click("Gold catalyst")
    round_of("empty", PANELS[1:])
    play(user, 3)
    user.go("Model")
    user.click("Train and test")
    round_of("full", PANELS)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--every-panel", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        newcomer(Path(name)) as (user, answers),
        patch("secrets.randbelow", lambda _: SEED),
    ):
        user.waitUntil(lambda: user.session.idle)
        if arguments.every_panel:
            every_panel(user, arguments.every_panel)
        else:
            for_the_manual(user, answers, Path(name))


if __name__ == "__main__":
    main()
