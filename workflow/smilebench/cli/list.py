"""`smilebench list`."""

from argparse import Namespace
from collections.abc import Iterator

from tabulate import tabulate

from smilebench.config.layers import own_config, preset_file, preset_names, read_layer
from smilebench.config.methods import catalogue, resolve_method
from smilebench.config.model import Config, make_config, shown
from smilebench.config.sources import built_in_datasets
from smilebench.metrics import METRICS


def main(options: Namespace) -> int:
    """Print the names of one kind, or of all."""
    config = make_config(map(read_layer, own_config()))
    kinds = {"methods": _methods, "datasets": _datasets, "presets": _presets, "metrics": _metrics}
    tables = [kinds[kind](config) for kind in ([options.kind] if options.kind else kinds)]
    print(*(tabulate(rows, "firstrow", disable_numparse=True) for rows in tables), sep="\n\n")
    return 0


def _methods(config: Config) -> Iterator[list[str]]:
    yield ["method", "title", "in the paper", "k", "tuned", "code"]
    for name in dict.fromkeys([*catalogue()["methods"], *config.method_definitions]):
        method = resolve_method(name, config)
        tuned = ", ".join(dict.fromkeys(key for grid in method.settings.grids for key in grid))
        code = method.settings.estimator or method.settings.rule or ""
        yield [name, method.label, "yes" if method.published else "", shown(method.neighbors).strip("[]"), tuned, code]


def _datasets(config: Config) -> Iterator[list[str]]:
    yield ["dataset", "rows", "from"]
    for name, entry in built_in_datasets().items():
        if name not in config.dataset_definitions:
            yield [name, f"{entry.rows:,}", entry.credit]
    for name, definition in config.dataset_definitions.items():
        openml = f"OpenML {definition['openml']}" if "openml" in definition else ""
        yield [name, "", openml or definition.get("path") or definition.get("extends", "")]


def _presets(_: Config) -> Iterator[list[str]]:
    yield ["preset", "runs"]
    for name in preset_names():
        yield [name, preset_file(name).read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")]


def _metrics(_: Config) -> Iterator[list[str]]:
    yield ["metric", "meaning"]
    yield from ([name, metric.meaning] for name, metric in METRICS.items())
    yield ["recall_at_<k>", METRICS["recall_at_2"].meaning.replace("2", "k")]
