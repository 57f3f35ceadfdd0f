"""What only a browser can show."""

import shutil
import subprocess
import time

import pytest

import smilebench
from reporting.browsers import PROGRAMS, chromium_command, showing
from reporting.synthetic import ladder, make_run, page_of
from smilebench._files import PROJECT

ON_A_PHONE = """
const isOpen = () => !!find(":popover-open");
seen.third_row = box(".standings tbody tr:nth-child(3)").bottom;
seen.background = page.getComputedStyle(find("body")).backgroundColor;

page.location.hash = "statistics";
await pause();
seen.unfolded = find("#statistics").closest("details").open;
seen.heading_below_bar = find("#statistics").previousElementSibling.getBoundingClientRect().top - box("nav").bottom;

all("details").forEach(section => section.open = true);
seen.width = find("html").scrollWidth;
seen.broken_words = [];
for (const name of all(".standings tbody th, .by-dataset tbody th").map(heading => heading.firstChild)) {
  for (const word of name.data.matchAll(/[A-Za-z0-9]+/g)) {
    const range = page.document.createRange();
    range.setStart(name, word.index);
    range.setEnd(name, word.index + word[0].length);
    if (new Set([...range.getClientRects()].map(line => line.top)).size > 1) seen.broken_words.push(word[0]);
  }
}

find("#accuracy").scrollIntoView();
find("#accuracy .scroll").scrollLeft = 9999;
seen.bar = box("nav").top;
seen.focus = [box(".focused th:nth-child(2)").left, box(".focused th:nth-child(2)").right];
find(".cell").click();
seen.pop_up = [isOpen()];
const sheet = box(":popover-open table"), tap = (x, y) => page.document.elementFromPoint(x, y).click();
tap(sheet.left + 20, sheet.top + 20);
seen.pop_up.push(isOpen());
tap(150, 650);
seen.pop_up.push(isOpen());
"""
FINDING_AND_SORTING = """
const shown = selector => all(`${selector} tbody tr:not([hidden]) th`).map(heading => heading.firstChild.data);
find("#find").value = "D 1";
find("#find").dispatchEvent(new Event("input"));
seen.unfolded = find("#accuracy").closest("details").open;
seen.found = shown("#accuracy");
seen.orders = [];
for (const column of [3, 3, 1]) {
  find(`#accuracy thead th:nth-child(${column}) button`).click();
  seen.orders.push(shown("#accuracy"));
}
find(".standings thead th:nth-child(3) button").click();
find(".standings thead th:nth-child(3) button").click();
seen.standings = shown(".standings");
"""


@pytest.fixture(params=PROGRAMS)
def browser(request):
    if not PROGRAMS[request.param]:
        pytest.skip(f"{request.param} is not installed")
    return request.param


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return smilebench.load(PROJECT / "results/published").report(tmp_path_factory.mktemp("table"))


def test_on_a_dark_phone(browser, page, tmp_path):
    with showing(browser, page, ON_A_PHONE, tmp_path) as seen:
        assert seen["third_row"] < 660
        assert seen["background"] == "rgb(26, 26, 26)"
        assert seen["unfolded"]
        assert 0 <= seen["heading_below_bar"] < 100
        assert seen["width"] <= 390
        assert seen["broken_words"] == []
        assert seen["bar"] == 0
        assert 0 < seen["focus"][0] < seen["focus"][1] < 390
        assert seen["pop_up"] == [True, True, False]


def test_a_reader_finds_a_dataset_and_sorts_by_a_column(browser, tmp_path):
    cells = ladder(20, smile=60, a=-1, b=70)
    cells["d0"]["a"], cells["d12"]["a"] = [1, 1], ["slow"] * 2
    page_of(make_run(cells), tmp_path)
    with showing(browser, tmp_path / "report.html", FINDING_AND_SORTING, tmp_path, width=1000) as seen:
        names = ["d1", *(f"d{number}" for number in range(10, 20))]
        scored = [name for name in names if name != "d12"]
        assert (seen["unfolded"], seen["found"]) == (True, names)
        assert seen["orders"] == [[*scored[::-1], "d12"], [*scored, "d12"], names]
        assert seen["standings"] == ["a", "smile", "b"]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_print_unfolds_the_sections_and_keeps_every_column(browser, page, tmp_path):
    pdf = tmp_path / "page.pdf"
    if browser == "chromium":
        command = chromium_command(tmp_path, f"--print-to-pdf={pdf}", page.as_uri())
        subprocess.run(command, capture_output=True, check=True, timeout=120)
    else:
        with showing(browser, page, "page.print();", tmp_path):
            for _ in range(600):
                if pdf.exists() and b"%%EOF" in pdf.read_bytes()[-20:]:
                    break
                time.sleep(0.1)
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    assert next(line for line in text.splitlines() if "Twonorm" in line and "±" in line).count("±") == 10
    assert "Friedman" in text
    assert "Close" not in text
