import csv
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from reporting.synthetic import (
    AWKWARD,
    awkward_run,
    dataset,
    html_of,
    make_run,
    markdown_rows,
    method,
    paper_run,
    table_files,
)
from smilebench._files import PACKAGE, unguard
from smilebench.reporting.tables.latex import escape_latex
from smilebench.reporting.tables.plain_formats import escape_markdown
from smilebench.reporting.tables.write import write_tables


def tabulate(folder, cells, *infos, **provenance):
    write_tables(make_run(cells, *infos, **provenance), folder)
    return markdown_rows(formats(folder)[0])


def formats(folder, stem="table1"):
    return [(folder / f"{stem}.{suffix}").read_text("utf-8-sig") for suffix in ("md", "tex", "csv")]


def test_the_papers_cells_give_the_papers_table(tmp_path):
    write_tables(paper_run(), tmp_path)
    rows = markdown_rows(formats(tmp_path)[0])
    assert rows["Australian"][::9] == ["80.0±1.6", "**86.0±0.7**"]
    assert rows["Average"][::9] == ["76.6", "**81.3**"]
    assert rows["# of best"] == ["0", "0", "0", "2", "0", "0", "0", "2", "1", "8"]
    assert len(markdown_rows(formats(tmp_path, "controls")[0])["Dataset"]) == 6


def test_some_datasets_are_also_averaged_apart(tmp_path):
    cells = {
        "old": {"a": [90], "b": [10], "c": [50]},
        "new": {"a": [20], "b": [40], "c": [50]},
        "newer": {"a": [30], "b": [50], "c": ["It broke."]},
    }
    run = make_run(cells)
    run.provenance.config["averages"] = {"Held out": ["new", "newer", "left_out"], "Absent": ["left_out"]}
    markdown = table_files(run, tmp_path)["table1.md"]
    rows = {heading.partition(" [")[0]: entries for heading, entries in markdown_rows(markdown).items()}
    assert (rows["Average"][:2], rows["Held out"]) == (["**46.7**", "33.3"], ["25.0", "**45.0**", "NA"])
    assert "Absent" not in rows
    assert "The average of new and newer." in markdown
    assert "Held out" in html_of(run)


def test_markdown_columns_line_up(tmp_path):
    write_tables(paper_run(), tmp_path)
    assert len({len(line) for line in formats(tmp_path)[0].splitlines() if line.startswith("|")}) == 1


def test_spread_is_the_sample_standard_deviation(tmp_path):
    assert tabulate(tmp_path, {"d": {"a": [70, 80, 90]}})["d"] == ["80.0±10.0"]  # alone, it is the best of none


def test_one_split_has_no_spread(tmp_path):
    assert tabulate(tmp_path, {"d": {"a": [70], "b": [60]}})["d"] == ["**70.0**", "60.0"]


def test_means_that_print_alike_are_both_best(tmp_path):
    rows = tabulate(tmp_path, {"d": {"a": [81.25 - 1e-13], "b": [81.34], "c": [81.24]}})
    assert rows["d"] == ["**81.3**", "**81.3**", "81.2"]
    assert rows["# of best"] == ["1", "1", "0"]


def test_missing_splits_are_counted_and_explained(tmp_path):
    rows = tabulate(tmp_path, {"d": {"a": [70, 72, "singular"], "b": ["too big"] * 3}})
    assert rows["d"] == ["71.0±1.4 (2 of 3) [a,b]", "NA [c]"]
    assert rows["Average"][1] == rows["# of best"][1] == "NA"
    for text in formats(tmp_path):
        assert all(part in text for part in ("2 of 3", "Failed: singular.", "Failed: too big."))


def test_a_method_that_lacks_a_dataset_has_no_average(tmp_path):
    rows = tabulate(tmp_path, {"easy": {"a": [90], "b": [95]}, "hard": {"a": [60], "b": ["slow"]}})
    assert rows["Average"] == ["**75.0**", "NA (1 of 2 datasets) [b]"]
    assert all("No average" in text for text in formats(tmp_path))


def test_a_dataset_that_every_method_lacks_leaves_averages_comparable(tmp_path):
    rows = tabulate(tmp_path, {"d": {"a": [90], "b": [95]}, "e": {"a": ["x"], "b": ["x"]}})
    assert rows["Average"] == ["90.0 (1 of 2 datasets)", "**95.0** (1 of 2 datasets)"]


def test_many_distinct_failures_keep_the_footnotes_short(tmp_path):
    tabulate(tmp_path, {f"d{row}": {"a": [f"error {row}.{split}" for split in range(9)]} for row in range(30)})
    markdown = formats(tmp_path)[0]
    assert markdown.count("\n- ") == 16
    assert "see scores.csv" in markdown


def test_every_format_shows_k_and_every_kind_of_footnote(tmp_path):
    smile = method("smile", label="b", published="smile", neighbors=[1, 3, 7])
    run = make_run(
        {"d": {"a": [70], "smile": [60]}, "e": {"a": [70], "smile": [60]}},
        [method("a", neighbors=[5], notes=["A reconstruction."]), smile],
        [dataset("d", notes=["Odd label."])],
        departures=["One split."],
        notes=["Partly reused."],
    )
    cells = run.provenance.cells
    cells[:3] = [replace(cell, reused_from="old", reused_splits=[0]) for cell in cells[:3]]
    write_tables(run, tmp_path)
    expected = ["k=5", "k tuned", "1, 3 and 7", "a: A reconstruction.", "d: Odd label.", "One split"]
    for text in formats(tmp_path):
        assert all(part in text for part in [*expected, "Partly reused.", "Taken from old"])
    rows = markdown_rows(formats(tmp_path)[0])
    assert rows["Dataset"] == ["a (k=5) [a,b]", "b (k tuned) [c]"]
    assert (rows["d [d]"][1], rows["e"][1]) == ("60.0 [b]", "60.0")


def test_a_run_that_is_joined_from_parts_marks_its_columns_and_not_every_cell(tmp_path):
    run = make_run({"d": {"a": [70]}, "e": {"a": [60]}})
    cells = run.provenance.cells
    cells[:] = [replace(cell, reused_from=f"part_{cell.dataset}", reused_splits=[0]) for cell in cells]
    write_tables(run, tmp_path)
    markdown = formats(tmp_path)[0]
    rows = markdown_rows(markdown)
    assert (rows["Dataset"], rows["d"], rows["e"]) == (["a [a]"], ["70.0"], ["60.0"])
    assert "Taken from part_d, part_e, not fitted in this run." in markdown.replace("\\", "")


def test_a_run_without_controls_says_so(tmp_path):
    tabulate(tmp_path, {"d": {"a": [70]}})
    assert formats(tmp_path, "controls") == [
        "This run has no controls.\n",
        "% This run has no controls.\n",
        "Dataset\nProtocol: paper.\n",
    ]


def test_shared_labels_are_told_apart(tmp_path):
    methods = [method("a", label="Same"), method("b", label="Same")]
    rows = tabulate(tmp_path, {"mine": {"a": [70], "b": [60]}}, methods, [dataset("mine", label="Average")])
    assert rows["Dataset"] == ["Same (a)", "Same (b)"]
    assert rows["Average (mine)"] == ["**70.0**", "60.0"]


def test_awkward_names_stay_text_in_csv(tmp_path):
    write_tables(awkward_run(), tmp_path)
    with (tmp_path / "table1.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert {len(row) for row in rows} == {len(AWKWARD) + 1}
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert [unguard(cell) for cell in rows[0][2:]] == [name.replace("\n", " ") for name in AWKWARD[1:]]


def test_awkward_names_keep_the_markdown_table_whole(tmp_path):
    write_tables(awkward_run(), tmp_path)
    lines = [line for line in formats(tmp_path)[0].splitlines() if line.startswith("|")]
    assert [len(re.findall(r"(?<!\\)\|", line)) for line in lines] == [len(AWKWARD) + 2] * (len(AWKWARD) + 4)


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("smile_4 & 5% < 6", "smile_4 & 5% < 6"),
        ("_a_ *b* `c` $d$ e|f", r"\_a\_ \*b\* \`c\` \$d\$ e\|f"),
        ("<b>&lt; [a](b)", r"&lt;b>&amp;lt; \[a\](b)"),
        ("a\r\nb\x1b", "a b"),
    ],
)
def test_markdown_escapes_only_what_could_be_markup(text, escaped):
    assert escape_markdown(text) == escaped


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("a_b 5% & #", r"a\_b 5\% \& \#"),
        ("λ±µ", r"${\lambda}$${\pm}$${\mu}$"),
        ("é x² 中", r"\'{e} x\textsuperscript{2} {[U+4E2D]}"),
        ("--cores", "-{}-cores"),
    ],
)
def test_latex_escapes_to_ascii(text, escaped):
    assert escape_latex(text) == escaped


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_tables_compile_and_fit_the_text_width(tmp_path):
    every_character = " ".join(map(chr, [*range(1, 0x180), *range(0x391, 0x3CA), *range(0x2010, 0x2030)]))
    runs = {
        "paper": paper_run(),
        "awkward": awkward_run(),
        "unicode": make_run({"d": {"a": ["x"]}}, [method("a", notes=[every_character, "≤ ≥ ≈ → ∞ √ ‖ ℓ 10⁻³ x₁ 😀"])]),
    }
    for name, run in runs.items():
        write_tables(run, tmp_path / name)
    inputs = "".join(rf"\input{{{name}/{table}}}" for name in runs for table in ("table1", "controls", "tuning"))
    (tmp_path / "main.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{inputs}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|Missing character", (tmp_path / "main.log").read_text("latin-1"))


def test_tables_do_not_import_matplotlib():
    program = "import sys, smilebench.reporting.tables.write; sys.exit('matplotlib' in sys.modules)"
    environment = {**os.environ, "PYTHONPATH": str(PACKAGE.parent)}
    assert subprocess.run([sys.executable, "-c", program], env=environment).returncode == 0
