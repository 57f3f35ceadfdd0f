"""What only a browser can show. The page has no script, so one that measures it is added to a copy."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

import smilebench
from smilebench._files import PROJECT
from smilebench.reporting.page.report import write_report

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync"
ON_A_PHONE = """
const page = frames[0], find = selector => page.document.querySelector(selector);
const box = selector => find(selector).getBoundingClientRect(), isOpen = () => !!find(":popover-open");
const seen = {third_row: box(".standings tbody tr:nth-child(3)").bottom};
seen.background = page.getComputedStyle(find("body")).backgroundColor;
page.document.querySelectorAll("details").forEach(section => section.open = true);
seen.width = find("html").scrollWidth;
find("#accuracy").scrollIntoView();
find("#accuracy .scroll").scrollLeft = 9999;
seen.bar = box("nav").top;
seen.focus = [box(".focused th:nth-child(2)").left, box(".focused th:nth-child(2)").right];
find(".cell").click();
seen.pop_up = [isOpen()];
find(".sheet button").click();
seen.pop_up.push(isOpen());
document.body.textContent = JSON.stringify(seen);
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("multiclass")
    write_report(smilebench.load(PROJECT / "results/published/multiclass"), folder)
    return folder / "report.html"


def chromium(file, *options):
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *QUIET.split(), *as_root, f"--user-data-dir={file.parent / 'profile'}", *options]
    return subprocess.run([*command, file.as_uri()], capture_output=True, text=True, check=True, timeout=120).stdout


def test_on_a_dark_phone(page, tmp_path):
    framed = html.escape(page.read_text("utf-8"))
    (tmp_path / "phone.html").write_text(
        f'<meta charset="utf-8"><script>onload = () => {{{ON_A_PHONE}}}</script>'
        f'<body><iframe width="390" height="660" srcdoc="{framed}"></iframe>',
        "utf-8",
    )
    dom = chromium(
        tmp_path / "phone.html", "--dump-dom", "--force-dark-mode", "--blink-settings=preferredColorScheme=0"
    )
    seen = json.loads(re.search("<body>(.*)</body>", dom)[1])
    assert seen["third_row"] < 660
    assert seen["background"] == "rgb(26, 26, 26)"
    assert seen["width"] <= 390
    assert seen["bar"] == 0
    assert 0 < seen["focus"][0] < seen["focus"][1] < 390
    assert seen["pop_up"] == [True, False]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_print_unfolds_the_sections_and_keeps_every_column(page, tmp_path):
    chromium(page, f"--print-to-pdf={tmp_path / 'page.pdf'}")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "page.pdf", "-"], text=True)
    assert next(line for line in text.splitlines() if "Vehicle" in line and "±" in line).count("±") == 12
    assert "Close" not in text
