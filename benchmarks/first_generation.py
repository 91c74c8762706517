"""The time that a first generation of 1,000 takes on designs of 1,000 factors.

python benchmarks/first_generation.py
"""

import tempfile
import time
from pathlib import Path

from landscapes import elements

from softcombi_gui import Campaign
from softcombi_gui.design.files import parse_design

NAMES = [f"X{n}" for n in range(1000)]
SETTINGS = f'<condition name="Settings">{elements(NAMES, 0, 100, 1)}</condition>'
TERMS = "".join(f'<term name="{name}"/>' for name in NAMES)
BARE = "".join(f'<element name="{name}"/>' for name in NAMES)
DESIGNS = {
    "2 conditions, to load the kernels": f'<condition name="Settings">{elements("AB", 0, 100, 1)}</condition>',
    "1,000 conditions": SETTINGS,
    "the same, and a tight rule on their sum": f'{SETTINGS}<linear max="30000">{TERMS}</linear>',
    "5 of 1,000 elements": f'<compound name="Mix" select="5">{elements(NAMES, 1, 60, 1)}</compound>',
    "all of 1,000 elements, default steps": f'<compound name="Mix">{BARE}</compound>',
}
AIM = '<response name="Yield"/><objective goal="maximize" formula="Yield"/>'

if __name__ == "__main__":
    for name, body in DESIGNS.items():
        with tempfile.TemporaryDirectory() as folder:
            design = parse_design(f"<design>{body}{AIM}</design>")
            campaign = Campaign.create(Path(folder, "first.softcombi"), design, seed=0)
            began = time.perf_counter()
            campaign.propose(1000)
            print(f"{name:40}{time.perf_counter() - began:6.1f} s", flush=True)
