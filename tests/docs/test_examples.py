"""Every example of the manual that shows its output gives that output.

A page's examples run in order, in one folder. A fence may say `file=NAME`, to be saved there, or `needs=mirror` or
`needs=torch`. In an output, a line of three dots stands for any lines.
"""

import doctest
import re
import shlex
import shutil
import warnings
from typing import NamedTuple

import pytest
import yaml

from smilebench._files import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)(.*)\n((?s:.*?))^```", re.MULTILINE)


class Block(NamedTuple):
    language: str
    options: dict
    text: str


def examples_of(page):
    """A Python block counts if a text block follows it, which is its output."""
    found = FENCE.findall(page.read_text("utf-8"))
    blocks = [Block(language, dict(word.split("=") for word in words.split()), text) for language, words, text in found]
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.language == "python" and following and following.language == "text":
            yield block, following.text
        elif block.language in ("console", "pycon") or "file" in block.options:
            yield block, ""


def assert_shows(printed, expected):
    lines = (r"(.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in expected.splitlines())
    assert re.fullmatch("".join(lines), printed), f"Expected:\n{expected}\nPrinted:\n{printed}"


def run_console(text, workspace):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        program, *arguments = shlex.split(command)
        assert program == "smilebench"
        assert_shows(workspace.smilebench(*arguments, succeeds="smilebench: error" not in expected), expected)


def run_session(text, names):
    session = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    complaints = []
    doctest.DocTestRunner(verbose=False).run(session, out=complaints.append, clear_globs=False)
    names |= session.globs
    assert not complaints, "".join(complaints)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples_of(page))], ids=lambda page: page.name)
def test_the_examples_give_their_output(page, inside, capsys, request):
    shutil.copytree(PROJECT / "examples", "examples")
    if "results/published" in "".join(block.text for block, _ in examples_of(page)):
        shutil.copytree(PROJECT / "results/published", "results/published")
    names = {}
    for block, output in examples_of(page):
        if block.options.get("needs") == "mirror":
            request.getfixturevalue("mirror")
        elif "needs" in block.options:
            pytest.importorskip(block.options["needs"])
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            if "file" in block.options:
                inside.write(block.options["file"], block.text)
            elif block.language == "console":
                run_console(block.text, inside)
            elif block.language == "pycon":
                run_session(block.text, names)
            else:
                capsys.readouterr()
                exec(block.text, names)
                assert_shows(capsys.readouterr().out, output)


def test_the_configs_of_the_reference_are_accepted(inside):
    shutil.copytree(PROJECT / "examples", "examples")
    blocks = FENCE.findall((PROJECT / "docs/configuration.md").read_text("utf-8"))
    configs = [yaml.safe_load(text) for language, _, text in blocks if language == "yaml"]
    assert configs
    for config in configs:
        defined = {"methods": list(config.get("method_definitions", ["knn"])), "datasets": ["sklearn_wdbc"]}
        inside.write("config.yaml", yaml.safe_dump(defined | config))
        assert " to fit." in inside.smilebench("plan")


@pytest.mark.parametrize("page", [*PAGES, PROJECT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_has_its_target(page):
    broken = []
    for address in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', FENCE.sub("", page.read_text("utf-8"))):
        name, _, anchor = address.partition("#")
        target = page.parent / name if name else page
        headings = (
            re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor and target.exists() else []
        )
        anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
        if not target.exists() or (anchor and anchor not in anchors):
            broken.append(address)
    assert broken == []
