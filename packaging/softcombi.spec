# PyInstaller's recipe for the stand-alone application. standalone.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_delvewheel_libs_directory

import softcombi_gui
from softcombi_gui.machine_code import SHIPPED

here, package = Path(SPECPATH), Path(softcombi_gui.__file__).parent
icon = {"win32": str(Path(workpath) / "softcombi.ico"), "darwin": str(Path(workpath) / "softcombi.icns")}.get(sys.platform)
sys.path.append(str(here))

from icons import write_icons
from kernels import write_kernels

write_icons(package / "resources" / "icons" / "softcombi.svg", Path(workpath))
machine_code = Path(workpath) / SHIPPED.name
write_kernels(machine_code)

# Panels and commands are imported by name, when they are first wanted.
modules = {
    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in package.rglob("*.py")
}
# Machine code is found by a digest of the kernels' source files.
kernels = [name for name, path in modules.items() if b"softcombi_gui.compiled" in path.read_bytes()]
# RDKit's compiled modules import these, which PyInstaller cannot see. On Windows its libraries have a folder of their own.
rdkit_modules = ["rdkit.DataStructs", "rdkit.Geometry", "rdkit.Chem.rdDepictor"]
rdkit_data, rdkit_binaries = collect_delvewheel_libs_directory("rdkit")
rdkit_data += collect_data_files("rdkit", includes=["Data/*.csv", "Data/*.txt"])

analysis = Analysis(
    [str(here / "launcher.py")],
    hiddenimports=[*modules, *rdkit_modules, "psycopg", "psycopg_binary", "sqlalchemy.dialects.postgresql.psycopg"],
    datas=[
        *collect_data_files("softcombi_gui"),
        *collect_data_files("periodictable"),
        *rdkit_data,
        (str(machine_code), f"softcombi_gui/{SHIPPED.name}"),
    ],
    binaries=rdkit_binaries,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=["tkinter", "setuptools", "pip", "PySide6.QtQml", "PySide6.QtQuick"],
    module_collection_mode=dict.fromkeys(kernels, "py"),
)
# The window is in English alone.
analysis.datas = [entry for entry in analysis.datas if not entry[0].endswith(".qm")]
# A bundled GTK aborts when the desktop's own is of another version. Qt follows the desktop well enough without it.
analysis.binaries = [entry for entry in analysis.binaries if "gtk" not in Path(entry[0]).name]
archive = PYZ(analysis.pure)


def executable(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


if sys.platform == "linux":
    executables = [executable("softcombi", console=True)]
else:
    executables = [executable("softcombi-window", console=False), executable("softcombi", console=True)]
folder = COLLECT(*executables, analysis.binaries, analysis.datas, name="SoftCombi")

if sys.platform == "darwin":
    kind = "org.softcombi.campaign"
    BUNDLE(
        folder,
        name="SoftCombi.app",
        icon=icon,
        bundle_identifier="org.softcombi.SoftCombi",
        version=softcombi_gui.__version__,
        info_plist={
            "CFBundleExecutable": "softcombi-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "SoftCombi campaign", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [kind]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeIconFile": "softcombi.icns",
                    "UTTypeTagSpecification": {"public.filename-extension": ["softcombi"]},
                }
            ],
        },
    )
