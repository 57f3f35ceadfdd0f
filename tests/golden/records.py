"""The records, a file for each method of each case. Run as a program, this writes those that are due."""

import json
from dataclasses import asdict
from itertools import zip_longest

import numpy as np

from golden import theory
from golden.case import HERE, Key, Result, all_cases

RECORDS = HERE / "records"


def path_of(case, method, folder=RECORDS):
    return folder / case.name / f"{method}.json"


def read(case, method, key, folder=RECORDS):
    """The results that are filed under this key, if any are."""
    path = path_of(case, method, folder)
    if not path.is_file():
        return None
    filed, *splits = json.loads(path.read_text())
    return [Result(**split) for split in splits] if Key(**filed) == key else None


def record(case, folder=RECORDS):
    """Fit the methods that have no record under their present key, and return their names. No other is touched."""
    keys = case.keys()
    due = [method for method, key in keys.items() if read(case, method, key, folder) is None]
    for method, results in case.run(due).items() if due else ():
        path = path_of(case, method, folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = [json.dumps(asdict(part)) for part in (keys[method], *results)]
        path.write_text("[\n" + ",\n".join(lines) + "\n]\n", newline="")
    return due


def complaint(case, method, key, results, folder=RECORDS):
    """What is wrong, and what to do about it; empty if the results are the recorded ones."""
    recorded = read(case, method, key, folder)
    if recorded is None:
        return f"{method} has no record in {case.name} under the present versions and settings. Run `make golden`."
    found = [
        f"split {number}: {difference}"
        for number, (old, new) in enumerate(zip(recorded, results, strict=True))
        for difference in _differences(old, new, case.tolerance)
    ]
    advice = (
        "If that is meant, raise the method's `version` in data/methods.yaml or, if the change is not the method's "
        "own, PIPELINE_VERSION in store/versions.py. Then run `make golden`."
    )
    return "\n".join([f"{method} gives other results in {case.name}:", *found, advice]) if found else ""


def _differences(old, new, tolerance):
    for name in ("status", "choice", "model_size"):
        if getattr(old, name) != getattr(new, name):
            yield f"the {name} is {getattr(new, name)}, and was {getattr(old, name)}"
    if not _are_close(old.validation, new.validation, tolerance):
        yield f"the validation scores are {new.validation}, and were {old.validation}"
    n_other = sum(was != now for was, now in zip_longest(old.predicted, new.predicted))
    if n_other > tolerance * len(old.predicted):
        yield f"{n_other} of {len(old.predicted)} predictions differ"
    for name in sorted(old.scores | new.scores):
        if not _are_close([old.scores.get(name)], [new.scores.get(name)], tolerance):
            yield f"{name} is {new.scores.get(name)}, and was {old.scores.get(name)}"


def _are_close(old, new, tolerance):
    """None is close only to None."""
    old, new = np.array(old, dtype=float), np.array(new, dtype=float)
    return old.shape == new.shape and np.allclose(old, new, rtol=0, atol=tolerance, equal_nan=True)


def without_a_case():
    """The records of cases, or of their methods, that are gone."""
    wanted = {path_of(case, method) for case in all_cases() for method in case.methods}
    return sorted(set(RECORDS.glob("*/*.json")) - wanted)


def main():
    for case in all_cases():
        if methods := record(case):
            print(f"Recorded {case.name}: {', '.join(methods)}")
    if theory.record():
        print("Recorded the theory")
    for path in without_a_case():
        path.unlink()
        print(f"Removed {path.relative_to(RECORDS)}")


if __name__ == "__main__":
    main()
