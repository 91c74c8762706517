"""The manual is true: its commands and code run, its designs are valid, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from softcombi_gui.cli.app import COMMANDS, for_window, run_command
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.ui.shell.manual import CONTENTS
from softcombi_gui.ui.shell.pages import PAGES as WINDOW_PAGES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, *types):
    return [child for token in tokens(page) for child in token.children or () if child.type in types]


def steps(page):
    """The language, first line number and text of all that the page offers to run."""
    for block in tokens(page):
        if block.type != "fence":
            continue
        first = block.map[0] + 2
        if block.info == "python" or (block.info == "xml" and "<design" in block.content):
            yield block.info, first, block.content
        elif block.info == "sh":
            for number, line in enumerate(block.content.splitlines(), first):
                if line.startswith("softcombi ") and for_window(arguments(line)) is None:
                    yield "sh", number, line


def arguments(line):
    return shlex.split(line, comments=True)[1:]


def anchors(page):
    found = tokens(page)
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", [page for page in PAGES if any(steps(page))], ids=lambda page: page.name)
def test_the_commands_and_code_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOFTCOMBI_LIBRARY", str(tmp_path / "library"))
    for name, example in EXAMPLES.items():
        shutil.copy(example.design_path, f"{name}.xml")
    names = {"__name__": "__main__"}
    for language, number, text in steps(page):
        if language == "python":
            exec(compile("\n" * (number - 1) + text, page, "exec"), names)  # so that a traceback shows the page
        elif language == "xml":
            Path("shown.xml").write_text(text, encoding="utf-8")
            assert run_command(["check", "shown.xml"]) == 0, f"{page.name}, line {number}"
        else:
            assert run_command(arguments(text)) == 0, f"{page.name}, line {number}: {text}"


def test_links_and_pictures_exist():
    broken = []
    for page in (*PAGES, ROOT / "CHANGELOG.md"):
        for link in inline(page, "link_open", "image"):
            address = urlsplit(link.attrs.get("href") or link.attrs["src"])
            target = page.parent / unquote(address.path) if address.path else page
            if address.scheme:
                continue
            if not target.exists() or (address.fragment and unquote(address.fragment) not in anchors(target)):
                broken.append(f"{page.name}: {address.geturl()}")
    assert not broken


def test_the_source_files_and_commands_that_are_mentioned_exist():
    commands = {name for group in COMMANDS.values() for name in group}
    missing = []
    for page in PAGES:
        for code in inline(page, "code_inline"):
            files = re.findall(r"(?:\w+/)+\w+\.py\b", code.content)
            missing += [
                file for file in files if not any((top / file).exists() for top in (ROOT, ROOT / "softcombi_gui"))
            ]
            missing += set(re.findall(r"^softcombi ([a-z][a-z-]*)(?: |$)", code.content)) - commands
    assert not missing


def test_the_readme_leads_to_every_page():
    linked = {urlsplit(link.attrs["href"]).path for link in inline(PAGES[0], "link_open")}
    assert not {f"docs/{page.name}" for page in PAGES[1:]} - linked


def test_the_window_lists_every_page_once():
    assert sorted(name for names in CONTENTS.values() for name in names) == sorted(page.stem for page in PAGES[1:])


@pytest.mark.parametrize("panel", WINDOW_PAGES)
def test_f1_leads_to_a_page_and_its_section(panel):
    name, _, section = WINDOW_PAGES[panel].manual.partition("#")
    assert section in anchors(ROOT / "docs" / f"{name}.md") | {""}


def test_the_pages_that_the_source_names_exist():
    sources = [path for top in ("softcombi_gui", "benchmarks", "packaging") for path in (ROOT / top).rglob("*.py")]
    named = {name for path in sources for name in re.findall(r"docs/[\w-]+\.md", path.read_text(encoding="utf-8"))}
    assert named and not {name for name in named if not (ROOT / name).exists()}
