"""Where a finished run spent its time, by method and stage: python benchmarks/profile_run.py results"""

import sys

import smilebench

STAGES = ["tune_seconds", "fit_seconds", "predict_seconds"]

if __name__ == "__main__":
    seconds = smilebench.load(sys.argv[1]).scores.groupby("method", sort=False)[STAGES].sum()
    print(seconds.round(1).to_string())
    print(f"\n{seconds.to_numpy().sum() / 60:.1f} processor minutes in the methods")
