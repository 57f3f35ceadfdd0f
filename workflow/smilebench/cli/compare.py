"""`smilebench compare`: the workflow on one of the user's files."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from smilebench._errors import say
from smilebench._files import DEFAULTS, PROJECT
from smilebench.cli.arguments import LIST_OPTIONS, TEXT_OPTIONS
from smilebench.cli.run import carry_out, request
from smilebench.config.layers import Layer, own_config, parse_override, read_layer
from smilebench.config.model import Config, make_config
from smilebench.config.protocol import EXTENSIONS, Protocol
from smilebench.config.sources import resolve_source
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.read import read_file

_MOST_COLUMNS, _MOST_CLASSES = 200, 40  # that all of the paper's methods take
_FOR_WIDE_DATA = {
    "methods": ["adapter", "kissme", "lda", "gmml"],
    "controls": ["unlearned"],
    "cv_folds": 3,
    "neighbors": 1,
}


def main(options: Namespace) -> int:
    files = [PROJECT / "workflow" / "compare.yaml", *own_config()]
    layer, overrides = _layer(options), list(map(parse_override, options.config))
    config = make_config([*map(read_layer, files), layer, *overrides])
    dataset = read_file(resolve_source(config.datasets[0], config))  # here, so that a refusal comes at once and alone

    own = [read_layer(file) for file in own_config() if not file.samefile(DEFAULTS)]
    chosen = {key for given in (*own, layer, *overrides) for key in given}
    layer = _suited(dataset, config, chosen) | layer
    if options.metric:
        layer["metrics"] = list(dict.fromkeys([options.metric, *config.metrics]))
    config = make_config([*map(read_layer, files), layer, *overrides])
    if config.focus not in config.columns and "focus" not in chosen:
        layer["focus"] = config.methods[0]
    if options.time_limit is not None:  # last, since a whole definition in --config would replace it
        overrides.append({"method_definitions": _time_limits(config, options.time_limit)})
    asked = request(options, ["--cores", options.cores], files, [layer, *overrides])
    return carry_out(asked, options, "--retry-failed")


def _suited(dataset: Dataset, config: Config, chosen: set[str]) -> Layer:
    """Settings that suit the data better than the paper's, among those that the user has not `chosen`."""
    layer: Layer = {}
    if "preprocessing" not in chosen and config.preprocessing == Protocol().preprocessing:
        steps = "center" if config.distance == "cosine" else "standardize,unit_scale"
        layer["preprocessing"] = steps.split(",")
        say(f"Preprocessing is {steps}. For the paper's, add --preprocessing standardize,unit_norm.")
    width, n_classes = sum(len(kind.categories) or 1 for kind in dataset.column_types), len(dataset.classes)
    weakness = "With more than two classes SMILE learns little at the paper's settings"
    if "methods" not in chosen and (width > _MOST_COLUMNS or n_classes > _MOST_CLASSES):
        layer |= {key: value for key, value in _FOR_WIDE_DATA.items() if key not in chosen}
        left_out = [
            name for name in config.columns if name not in layer["methods"] + layer.get("controls", config.controls)
        ]
        say(
            f"With more than {_MOST_COLUMNS} columns or {_MOST_CLASSES} classes, the quick methods "
            f"{', '.join(layer['methods'])} run, tuned on {layer.get('cv_folds', config.cv_folds)} folds.\n"
            f"Left out: {', '.join(left_out)}. To ask for any, name it in --controls, or in --methods "
            "with --config cv_folds=3."
        )
    elif n_classes > 2 and "smile_softmax" not in config.columns:
        if "methods" not in chosen:
            layer["methods"] = [*config.methods, "smile_softmax"]
            say(f"{weakness}, so our extension smile_softmax runs too.")
        elif "smile" in config.methods:
            say(f"{weakness}: try --methods smile_softmax.")
    return layer


def _layer(options: Namespace) -> Layer:
    path = Path(options.file).expanduser()
    reading = {key: getattr(options, key) for key in (*TEXT_OPTIONS, *LIST_OPTIONS) if getattr(options, key)}
    reading |= {} if options.header is None else {"header": options.header}
    chosen = {key: getattr(options, key) for key in ("methods", "controls", "seed", "preprocessing", *EXTENSIONS)}
    chosen["n_splits"] = options.splits
    return {
        "datasets": [path.name],
        "dataset_definitions": {path.name: {"path": str(path), "title": path.stem, **reading}},
        "output_dir": options.output_dir,
        "reuse": None,
        "retry_failed": options.retry_failed,
        **{key: value for key, value in chosen.items() if value is not None},
    }


def _time_limits(config: Config, seconds: float) -> dict[str, Any]:
    limit, defined = {"time_limit": seconds}, config.method_definitions
    return {name: limit | ({} if name in defined else {"extends": name}) for name in config.columns}
