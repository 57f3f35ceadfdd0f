"""A program as a method: 1-NN on the rows outside the fold that the seed picks, so that all it is handed counts."""

import csv
import math
import os
import sys


def rows_of(path):
    with open(path, newline="") as file:
        return [list(map(float, row)) for row in list(csv.reader(file))[1:]]


train, test = map(rows_of, sys.argv[1:3])
fold = int(os.environ["SMILEBENCH_SEED"]) % 2
kept = [row for row in train if row[-1] != fold]
print(f"Left out fold {fold}.", file=sys.stderr)
with open(sys.argv[3], "w") as file:
    print("label", file=file)
    for query in test:
        print(min(kept, key=lambda row: math.dist(row[:-2], query))[-2], file=file)
