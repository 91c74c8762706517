import subprocess
import sys

SCRIPT = """
import sys
from softcombi_gui.ui.runtime.qt_classes import create_qt_classes
from softcombi_gui.ui.shell.pages import PAGES, PANELS

def made():
    modules = {name: vars(module) for name, module in sys.modules.items() if name.startswith("PySide6.Qt")}
    return {(name, key) for name, members in modules.items() for key in members if key.startswith("Q")}

create_qt_classes()
before = made()
for name in PANELS:
    PAGES[name].load()
assert "pyqtgraph" in sys.modules
print(sorted(made() - before))
"""


def test_importing_the_panels_makes_no_further_class_of_qt():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip() == "[]"
