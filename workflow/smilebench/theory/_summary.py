"""What the theory page says of the whole run: its summary, its tables of findings, and the numbers in its captions."""

import math
from collections import Counter
from dataclasses import dataclass

import pandas as pd

from smilebench.config.model import Theory
from smilebench.reporting.prose import Prose, prose, sentences
from smilebench.reporting.text import Table, Text, entries
from smilebench.theory._fits import Frames
from smilebench.theory._verdicts import Verdict
from smilebench.theory.experiments import concentration

_HOLDING = {Verdict.BORNE_OUT: "", Verdict.PARTLY: " (partly)", Verdict.LOOSE: " (loosely)"}


@dataclass(frozen=True)
class Measurements:
    """The measured values that the captions cite. Shares are of the predictions in the larger class, in percent."""

    overfitting_share: float  # the highest
    adversarial_share: float
    collapsed_from: int | None  # the step, in the full fit of Figure 2
    n_vacuous: int
    n_bounds: int
    smoothness: float
    eta: float
    classifier_lipschitz: float
    n_parameters: int
    optimizer_rows: int
    capacity_rows: int
    median_ratio: float | None  # of convergence
    missing_diagnostics: list[str]


def measurements(tables: Frames, methods: dict[str, str]) -> Measurements:
    """From the experiments' tables, and the labels of the diagnosed methods."""
    constants, ratio = tables["constants"].iloc[0], tables["convergence"]["ratio"].median()
    missing = [
        f"{methods[row.method]} has no {name} value at n = {row.n}. {row.reason}"
        for name in ("stability", "rademacher")
        for row in tables[name].itertuples()
        if row.reason
    ]
    return Measurements(
        overfitting_share=100 * tables["overfitting"]["larger_class_share"].max(),
        adversarial_share=100 * tables["adversarial"]["larger_class_share"].iloc[0],
        collapsed_from=concentration.collapsed_from(tables["bound"]),
        n_vacuous=concentration.n_vacuous(tables["bound"]),
        n_bounds=len(tables["bound"]),
        smoothness=constants["smoothness"],
        eta=1 + constants["learning_rate"] * constants["smoothness"],
        classifier_lipschitz=constants["classifier_lipschitz"],
        n_parameters=constants["n_parameters"],
        optimizer_rows=tables["optimizers"]["n"].iloc[0],
        capacity_rows=tables["capacity"]["n"].iloc[0],
        median_ratio=None if math.isnan(ratio) else ratio,
        missing_diagnostics=missing,
    )


def summary(
    findings: pd.DataFrame, settings: Theory, decay: float, collapsed_from: int | None, datasets: dict[str, str]
) -> Prose:
    """The page's answer. `decay` is the λ of Figure 2."""
    of_paper = findings[findings["source"] == "paper"]
    counts = Counter(of_paper["verdict"])
    tally = ", ".join(f"{counts[verdict]} “{verdict.lower()}”" for verdict in Verdict if counts[verdict])
    first_verdicts = of_paper.groupby("experiment")["verdict"].first()
    theorem = Text(first_verdicts["bound"].lower(), bold=True)
    collapse = f"At λ = {decay:g} the fit on {datasets[settings.concentration.dataset]} collapses to one class."
    counted = prose(f"Of the paper's {len(of_paper)} statements: {tally}. Theorem 3: ", theorem, ".")
    return sentences(counted, collapse if collapsed_from else "")


def what_holds(findings: pd.DataFrame) -> list[str]:
    """The paper's statements that hold, at least in part. Those on early stopping, its thesis, come first."""
    holding = findings[(findings["source"] == "paper") & findings["verdict"].isin(list(_HOLDING))]
    said = [f"{found.statement.rstrip('.')}{_HOLDING[found.verdict]}." for found in holding.itertuples()]
    return sorted(said, key=lambda statement: "stopping" not in statement)


def findings_table(findings: pd.DataFrame, whose: str) -> Table:
    """The statements of the "paper", or those that are "ours"."""
    rows = [
        entries(found.statement, Text(found.verdict, bold=True), found.evidence)
        for found in findings[findings["source"] == whose].itertuples()
    ]
    return Table("", entries("Statement", "In this run", "Evidence"), rows)
