"""`smilebench compare`: the workflow on one of the user's files."""

from argparse import Namespace
from pathlib import Path

from smilebench._errors import say
from smilebench._files import DEFAULTS
from smilebench.cli.arguments import LIST_OPTIONS, TEXT_OPTIONS
from smilebench.cli.run import carry_out, request
from smilebench.config.layers import Layer, merge, own_config, parse_override, preset_file, read_layer
from smilebench.config.model import Config, make_config
from smilebench.config.sources import resolve_source
from smilebench.config.standard import standard
from smilebench.datasets.read import read_file
from smilebench.reporting.gains import gains_in_words
from smilebench.store.folder import Folder
from smilebench.store.run import read_run

# The options that are keys of the config
_KEYS = (
    "protocol",
    "methods",
    "controls",
    "seed",
    "preprocessing",
    "splitting",
    "distance",
    "label_noise",
    "noise_features",
)


def main(options: Namespace) -> int:
    """Run the workflow on the file, and print its tables and each method's gain."""
    preset = [preset_file(options.preset)] if options.preset else []
    files = [*own_config(), *preset]
    layer, overrides = _layer(options), list(map(parse_override, options.config))
    config = make_config([*map(read_layer, files), layer, *overrides])
    dataset = read_file(resolve_source(config.datasets[0], config))  # here, so that a refusal comes at once and alone

    own = [read_layer(file) for file in own_config() if not file.samefile(DEFAULTS)]
    if dataset.is_wide:
        layer |= _for_wide_data(config, _keys_set_by([*own, *map(read_layer, preset), layer, *overrides]))
    if options.metric:
        layer["metrics"] = list(dict.fromkeys([options.metric, *config.metrics]))
    config = make_config([*map(read_layer, files), layer, *overrides])
    if config.focus not in config.columns and "focus" not in _keys_set_by([*own, *overrides]):
        layer["focus"] = config.methods[0]
    if options.time_limit is not None:  # last, since a whole definition in --config would replace it
        limits = {name: {"time_limit": options.time_limit} for name in config.columns}
        overrides.append({"method_definitions": limits})
    asked = request(options, ["--cores", options.cores], files, [layer, *overrides])
    status = carry_out(asked, options)
    if not status and Folder(asked.plan.output).has_stamp("tables", asked.plan.stamp):
        print(f"\n{gains_in_words(read_run(asked.plan.output))}".rstrip())
    return status


def _keys_set_by(layers: list[Layer]) -> set[str]:
    return {key for key, value in merge(layers).items() if value is not None}


def _for_wide_data(config: Config, chosen: set[str]) -> Layer:
    """The shorter lists of methods and of controls, each unless the user has `chosen` it."""
    wide = standard().wide
    layer = {key: names for key, names in [("methods", wide.methods), ("controls", wide.controls)] if key not in chosen}
    columns = [*layer.get("methods", config.methods), *layer.get("controls", config.controls)]
    if left_out := [name for name in config.columns if name not in columns]:
        say(
            f"With more than {wide.columns} columns or {wide.classes} classes, these run: {', '.join(columns)}.\n"
            f"Left out: {', '.join(left_out)}. To ask for any, name it in --methods or --controls."
        )
    return layer


def _layer(options: Namespace) -> Layer:
    path = Path(options.file).expanduser()
    reading = {key: getattr(options, key) for key in (*TEXT_OPTIONS, *LIST_OPTIONS) if getattr(options, key)}
    reading |= {} if options.header is None else {"header": options.header}
    chosen = {key: getattr(options, key) for key in _KEYS}
    chosen["n_splits"] = options.splits
    return {
        "datasets": [path.name],
        "dataset_definitions": {path.name: {"path": str(path), "title": path.stem, **reading}},
        "output_dir": options.output_dir,
        "reuse": None,
        **({"notice": None} if options.preset else {}),  # it is about the preset's own datasets
        "retry_failed": options.retry_failed,
        **{key: value for key, value in chosen.items() if value is not None},
    }
