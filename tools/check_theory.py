"""`python tools/check_theory.py FOLDER` exits with 1 unless that theory run is of today's code and config.

As with `reuse`, the versions of libraries may differ.
"""

import sys
from pathlib import Path

from smilebench.config.model import Config, make_config
from smilebench.pipeline.plan import Targets, make_plan
from smilebench.store.records import read_fields


def stale_experiments(folder: Path, config: Config) -> list[str]:
    theory = make_plan(config, Targets(theory=True)).theory
    assert theory
    stored = read_fields(folder / "provenance.json")[1].get("keys", {})
    return [name for name, key in theory.named_keys().items() if stored.get(name) != key]


if __name__ == "__main__":
    if stale := stale_experiments(Path(sys.argv[1]), make_config([{"output_dir": "build/check-published"}])):
        sys.exit(f"Not of today's code and config in {sys.argv[1]}: {', '.join(stale)}.")
    print(f"Every experiment in {sys.argv[1]} is of today's code and config.")
