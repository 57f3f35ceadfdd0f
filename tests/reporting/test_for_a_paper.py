"""table1.tex in a user's own document."""

import re
import shutil
import subprocess

import pytest

from reporting.synthetic import make_run, method, paper_run, table_files
from smilebench import load
from smilebench._errors import SetupError
from smilebench._files import PROJECT
from smilebench.cli import main
from smilebench.config.methods import catalogue
from smilebench.config.protocol import Protocol
from smilebench.config.settings import Settings
from smilebench.reporting.tables.write import write_tables


def tex(folder, run, **latex):
    run.provenance.config["latex"] = latex
    write_tables(run, folder)
    return (folder / "table1.tex").read_text()


def test_only_the_latex_title_is_not_escaped(tmp_path):
    run = make_run({"d": {"a": [70]}}, [method("a", label="plain_a", latex_title=r"$\lambda=0$")])
    text = tex(tmp_path, run, caption="50% of $x", label="tab:mine")
    assert [part for part in (r"{$\lambda=0$}", r"{50\% of {\char36}x}", r"\label{tab:mine}") if part not in text] == []
    assert "plain_a" in (tmp_path / "table1.md").read_text("utf-8")


def test_footnotes_can_be_left_out_and_k_stays(tmp_path):
    methods = [method("nca", neighbors=[5], notes=["Odd."])]
    run = make_run({"d": {"nca": [70]}}, methods, departures=["seed is 1; ours 0."])
    assert "Unlike in Dong et al. (2020), seed is 1." in tex(tmp_path, run)
    text = tex(tmp_path, run, footnotes=False)
    assert [part for part in ("Odd", "seed", "textsuperscript", "k=5") if part in text] == ["k=5"]


@pytest.mark.parametrize("focus", ["mine", "gmml", "absent"])
def test_a_table_on_another_focus_states_its_own_protocol(tmp_path, focus):
    tuned = Settings(grid={"t": [0.1, 0.5]}, tuning_metric="balanced_accuracy")
    methods = [method("gmml", settings=tuned, notes=["Not the paper's settings: t tuned over 0.1, 0.5."])]
    protocol = Protocol(2, cv_folds=3, stratify=True, preprocessing=("minmax",), splitting="folds", label_noise=0.2)
    cells = {"d": {"mine": [70, 71], "gmml": [60, 62], "smile": [65, 66]}}
    run = make_run(cells, methods, focus=focus, protocol=protocol, departures=["cv_folds is 3; the paper has 10."])
    texts = table_files(run, tmp_path) | {"html": run._repr_html_()}
    assert [name for name, text in texts.items() if re.search("Dong|the paper", text)] == []
    stated = (
        "over 2-fold cross-validation, with 20% label noise. Protocol: paper, with changes. "
        "Splits are stratified. Preprocessing: minmax. Tuning: 3 folds, by balanced accuracy."
    )
    assert [name for name in ("table1.md", "table1.tex", "html") if stated not in texts[name].replace("\\%", "%")] == []
    assert "gmml: t tuned over 0.1, 0.5." in texts["table1.md"]


@pytest.mark.parametrize("name", ["", "fair", "suite", "embeddings", "unseen_classes"])
def test_the_published_tables_keep_their_text(tmp_path, name):
    folder = PROJECT / "results/published" / name
    write_tables(load(folder), tmp_path)
    tables = list(tmp_path.iterdir())
    assert len(tables) == 12
    assert [path.name for path in tables if path.read_bytes() != (folder / path.name).read_bytes()] == []


def test_times_are_those_of_the_final_fit(tmp_path):
    run = make_run({"d": {"a": [70, 71], "smile": [70, 71]}, "e": {"a": ["Broke"] * 2, "smile": [70, 71]}})
    run.scores["fit_seconds"] = [1, 2, 10, 20, None, None, 30, 40]
    tex(tmp_path, run, marks=True, caption="Mine.")
    rows = [line.split(",") for line in (tmp_path / "times.csv").read_text("utf-8-sig").splitlines()]
    assert rows[:4] == [
        ["Dataset", "a", "smile"],
        ["d", "1.50", "15.0"],
        ["e", "NA [a]", "35.0"],
        ["Median", "NA", "25.0"],
    ]
    assert (tmp_path / "times.md").read_text("utf-8").startswith("Processor seconds of the final fit")
    text = (tmp_path / "times.tex").read_text()
    assert [part for part in ("tab:times", "Mine.", "W/T/L") if part in text] == ["tab:times"]


def test_no_footnote_speaks_as_the_benchmarks_authors():
    notes = [note for entry in catalogue()["methods"].values() for note in entry.get("notes", [])]
    assert [note for note in notes if re.search(r"\b(we|our|the paper)\b", note, re.IGNORECASE)] == []


def test_marks_follow_the_tests(tmp_path):
    row = {"low": [60, 61, 60], "high": [90, 90, 91], "noisy": [60, 80, 72], "smile": [70, 70, 70]}
    text = tex(tmp_path, make_run({f"d{number}": row for number in range(8)}), marks=True, footnotes=False)
    rows = {line.split(" & ")[0]: line.removesuffix(r" \\").split(" & ")[1:] for line in text.splitlines()}

    def signs(name):
        return ["".join(re.findall("bullet|circ", cell)) for cell in rows[name]]

    assert signs("d0") == ["bullet", "circ", "", ""]
    assert signs("Average") == ["bullet", "circ", "circ", ""]
    assert rows["Mean rank"] == ["4.00", "1.00", "2.00", "3.00"]
    assert rows["W/T/L"][:3] == ["8/0/0", "0/0/8", "0/0/8"]
    assert "significantly better/worse" in text


def test_marks_need_the_focus(tmp_path):
    with pytest.raises(SetupError, match="smile is not in this run"):
        tex(tmp_path, make_run({"d": {"a": [70]}}), marks=True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_main_table_and_an_ablation_stand_in_one_two_column_document(tmp_path):
    run = paper_run()
    run.provenance.config["latex"] = {"marks": True}
    run.save(tmp_path)
    write_tables(run, tmp_path)
    titled = r"method_definitions={snc: {latex_title: '$\lambda=0$'}}"
    options = ["--methods", "smile,snc", "--output-dir", str(tmp_path / "ablation"), "--config", titled, "controls=[]"]
    assert main(["report", str(tmp_path), *options]) == 0
    (tmp_path / "main.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
        r"\input{table1}\input{controls}\input{times}\input{tuning}\input{ablation/table1}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|too large", done.stdout)
    labels = re.findall(r"newlabel\{(.*?)\}", (tmp_path / "main.aux").read_text())
    assert sorted(labels) == ["tab:controls", "tab:table1", "tab:table1-ablation", "tab:times", "tab:tuning"]
    assert r"\begin{table*}" in (tmp_path / "table1.tex").read_text()
    assert r"$\lambda=0$" in (tmp_path / "ablation/table1.tex").read_text()
