"""Where a finished run spent its time, by method and stage: python benchmarks/profile_run.py results"""

import sys
from pathlib import Path

import pandas as pd

from smilebench.evaluation._run import Run

if __name__ == "__main__":
    run = Run.load(Path(sys.argv[1]))
    stages = run.scores.groupby("method", sort=False)[["tune_seconds", "fit_seconds", "predict_seconds"]].sum()
    stages["largest_cell"] = (
        run.scores.groupby(["method", "dataset"])[stages.columns].sum().sum(axis=1).groupby("method").max()
    )
    stages["longest_job_wall"] = pd.DataFrame(run.provenance["cells"]).groupby("method")["job_seconds"].max()
    print(stages.round(1).to_string())
    print(f"\n{stages.iloc[:, :3].to_numpy().sum() / 60:.1f} processor minutes in the methods")
