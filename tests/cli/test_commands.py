"""What `smilebench run`, `plan` and `list` print."""

import os
import pty
import re
import shutil
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

from smilebench.cli import main


def printed(capsys, *arguments, status=0):
    assert main(list(arguments)) == status
    return capsys.readouterr().out


def test_the_demo_prints_at_most_90_plain_lines_and_ends_with_the_table_and_the_page(workspace):
    output = workspace.smilebench("run", "--preset", "demo", "--cores", "1")
    lines = output.splitlines()
    assert len(lines) <= 90
    assert all(line.isprintable() for line in lines)
    assert "21 of 21 cells (63 of 63 splits) done, 0 with failures" in output
    assert workspace.read("results/demo/table1.md") in output
    assert lines[-1] == "The page is results/demo/report.html"
    assert (workspace.folder / "results/demo/report.html").is_file()
    assert "localrule fit:" not in output
    assert "localrule fit:" in workspace.read("results/demo/logs/snakemake.log")


def test_with_nothing_to_do_the_table_is_printed_and_verbose_adds_snakemakes_talk(finished):
    scores = (finished.folder / "results/scores.csv").stat().st_mtime_ns
    quiet, verbose = finished.smilebench("run"), finished.smilebench("run", "--verbose")
    protocol, _, summary = quiet.partition("\n")
    assert protocol.startswith("smilebench: Protocol: paper.")
    assert summary.lstrip().startswith(finished.read("results/table1.md"))
    assert finished.printed.endswith(summary)
    assert verbose.endswith(summary)
    assert "Nothing to be done" in verbose
    assert "Nothing to be done" in finished.run(target="all")
    assert (finished.folder / "results/scores.csv").stat().st_mtime_ns == scores


def test_the_target_data_fits_nothing_and_prints_no_table(finished):
    shutil.rmtree(finished.folder / "results")
    output = finished.smilebench("run", "data")
    assert "80 rows" in output
    assert "cells" not in output
    assert {path.name for path in (finished.folder / "results").iterdir()} == {
        ".smilebench",
        "datasets",
        "logs",
        "plans",
    }


def test_a_terminal_gets_one_bar_and_a_run_in_another_directory_ends_with_its_table(finished):
    elsewhere = finished.folder / "elsewhere"
    elsewhere.mkdir()
    command = finished.smilebench_command("run", "tabulate", "-d", "..", "--cores", "1", "--config", "n_splits=3")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    output = b""
    with subprocess.Popen(command, cwd=elsewhere, env=finished.environment, stdout=terminal, stderr=terminal) as run:
        os.close(terminal)
        with suppress(OSError):  # how a terminal ends
            while chunk := os.read(screen, 4096):
                output += chunk
    os.close(screen)
    assert run.returncode == 0, output
    (bar,) = (line for line in output.decode().split("\r\n") if " so far" in line)
    assert "\r" in bar
    assert "2 of 2 cells (2 of 2 splits) done" in bar.rpartition("\r")[2]
    assert f"The results are in {finished.folder / 'results'}" in output.decode()
    assert b"The page is" not in output  # which is still that of two splits
    assert not list(elsewhere.iterdir())


def test_plan_says_what_would_be_fitted_and_why_and_writes_nothing(finished, inside, capsys):
    protocol = "Protocol: paper. 2 random 60/40 splits; 2 folds to tune; [standardize, unit_norm].\n"
    assert (
        printed(capsys, "plan", "--check")
        == f"{protocol}2 cells in results: 4 splits are stored, 0 reused, 0 to fit.\n"
    )
    shutil.rmtree(next(finished.folder.glob("results/cells/three/majority-*")))
    before = set(finished.folder.rglob("*"))
    assert printed(capsys, "plan", "--check", "--cores", "2", "--config", "n_splits=3", status=1).splitlines()[1:] == [
        "2 cells in results: 2 splits are stored, 0 reused, 4 to fit.",
        "  majority: 3 to fit on three, because it is not stored.",
        "  nearest_centroid: 1 to fit on three, because it is not stored.",
    ]
    assert re.search("nearest_centroid: 2 to fit on three, because .*differ", printed(capsys, "plan", "-C", "seed=1"))
    for target in ("theory", "results/theory/theory.html"):
        assert "Of the theory's 17 experiments, 17 are to run." in printed(capsys, "plan", target)
    assert "17 are to run" in printed(capsys, "plan", "theory", "--check", status=1)
    assert printed(capsys, "plan", "data", "--check") == f"{protocol}Of the 1 datasets, 0 are to be read.\n"
    assert set(finished.folder.rglob("*")) == before


def test_list_names_what_is_built_in_and_what_the_folder_defines(inside, capsys):
    inside.define(mine={"estimator": "absent.Mine", "grid": {"depth": [1, 2]}})
    inside.save_config()
    rows = {line.split()[0]: line for line in printed(capsys, "list").splitlines() if line}
    assert rows.keys() >= {"smile", "knn5", "heart", "sklearn_wdbc", "demo", "fair", "accuracy", "balanced_accuracy"}
    assert rows["mine"].split()[-2:] == ["depth", "absent.Mine"]
    assert rows["three"].split() == ["three", "three.csv"]
    assert "heart" not in printed(capsys, "list", "methods")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--preset", "dmeo"], "Did you mean 'demo'?"),
        (["run", "--prest", "demo"], "Did you mean '--preset'?"),
        (["plan", "--prest", "demo"], "Did you mean '--preset'?"),
        (["run", "--cores", "many"], "must be integer or 'all'"),
        (["run", "--executor", "abacus"], "invalid choice: 'abacus'"),
        (["run", "--profile", "absent"], "profile directory given (absent)"),
        (["run", "--direct", "there"], "--directory in full"),
        (["run", "--config", "seed=1", "tabulate"], "A target goes before --config."),
        (["plan", "--configfile", "three.csv", "tabulate"], "A target goes before --configfile."),
        (["compare", "three.csv", "--label", "outcome"], "outcome"),
        (["compare", "absent.csv", "--label", "y"], "absent.csv"),
    ],
)
def test_the_command_line_refuses_with_a_line(inside, capsys, arguments, message):
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


EVERY_COMMAND = """
import sys
from smilebench.cli import main

for line in sys.argv[1:]:
    if main(line.split()):
        sys.exit(f"{line} failed.")
"""


def test_every_command_runs_without_docstrings_and_asserts(finished):
    finished.environment |= {"PYTHONOPTIMIZE": "2", "PYTHONPATH": str(finished.project / "workflow")}  # jobs too
    lines = [
        "list",
        "plan",
        "report results",
        "run tabulate --cores 1",
        "verify results --methods majority --cores 1",
        "compare three.csv --label y --methods gmml --controls majority --splits 2 --cores 1",
    ]
    finished.call([sys.executable, "-c", EVERY_COMMAND, *lines])
    assert finished.column("status", output="results/compare") == ["ok"] * 4


@pytest.mark.parametrize("command", ["run", "plan", "compare", "report", "verify", "list"])
def test_help_has_an_example(capsys, command):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert f"\n  smilebench {command} " in capsys.readouterr().out
