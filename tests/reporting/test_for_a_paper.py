"""table1.tex in a user's own document."""

import re
import shutil
import subprocess

import pytest

from reporting.synthetic import make_run, method, paper_run
from smilebench._errors import SetupError
from smilebench.cli import main
from smilebench.config.methods import catalogue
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
    run = make_run({"d": {"a": [70]}}, [method("a", neighbors=[5], notes=["Odd."])], departures=["seed is 1; ours 0."])
    assert "Unlike in Dong et al. (2020), seed is 1." in tex(tmp_path, run)
    text = tex(tmp_path, run, footnotes=False)
    assert [part for part in ("Odd", "seed", "textsuperscript", "k=5") if part in text] == ["k=5"]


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
    tex(tmp_path, run, marks=True)
    run.save(tmp_path)
    titled = r"method_definitions={snc: {latex_title: '$\lambda=0$'}}"
    options = ["--methods", "smile,snc", "--output-dir", str(tmp_path / "ablation"), "--config", titled, "controls=[]"]
    assert main(["report", str(tmp_path), *options]) == 0
    (tmp_path / "main.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
        r"\input{table1}\input{controls}\input{ablation/table1}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|too large", done.stdout)
    labels = re.findall(r"newlabel\{(.*?)\}", (tmp_path / "main.aux").read_text())
    assert sorted(labels) == ["tab:controls", "tab:table1", "tab:table1-ablation"]
    assert r"\begin{table*}" in (tmp_path / "table1.tex").read_text()
    assert r"$\lambda=0$" in (tmp_path / "ablation/table1.tex").read_text()
