"""Wall time of a part of the table on one core and on two. Run it on an idle machine."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from common import print_table

from smilebench._files import PROJECT

PART = [
    "datasets=[australian,credit,climate]",
    "methods=[nca,lmnn,r2lml,rvml,gmml,dmlmj,dmpl,snc,smile]",
    "controls=[]",
]


def run(cores: int) -> tuple[float, pd.Series]:
    with tempfile.TemporaryDirectory() as output:
        command = [sys.executable, "-m", "snakemake", "tabulate", "--snakefile", str(PROJECT / "Snakefile")]
        command += ["--cores", str(cores), "--config", *PART, f"output_dir={output}"]
        started = time.monotonic()
        subprocess.run(command, check=True, capture_output=True)
        return time.monotonic() - started, pd.read_csv(Path(output, "scores.csv"))["accuracy"]


if __name__ == "__main__":
    (two, by_two), (one, by_one) = run(2), run(1)  # if kernels must be compiled, that counts against two cores
    row = [f"{one:.0f} s", f"{two:.0f} s", f"{one / two:.2f}x", f"{(by_one == by_two).sum()} of {len(by_one)}"]
    print_table(["One core", "Two cores", "Ratio", "Identical accuracies"], [row])
