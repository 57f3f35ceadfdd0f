"""Read the layers of a config, and merge them. Nothing is lost in either without a word."""

import copy
import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from smilebench._errors import SetupError, suggest
from smilebench._files import PRESETS

Layer = dict[str, Any]


class Unquoted(str):
    """A word such as No, 007 or 1.10 as it was typed, for a setting that wants text. YAML would make `value` of it."""

    value: Any

    def __repr__(self) -> str:
        return str(self)


class _Loader(yaml.SafeLoader):
    """YAML that refuses a key given twice, and keeps words as they were typed."""

    def compose_mapping_node(self, anchor: Any) -> Any:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise SetupError(f"the key {key.value!r} is given a second time in line {key.start_mark.line + 1}.")
            seen.add(key.value)
        return node


def _unquoted(loader: _Loader, node: Any) -> Unquoted:
    word = Unquoted(node.value)
    word.value = yaml.SafeLoader.yaml_constructors[node.tag](loader, node)
    return word


for _kind in ("bool", "int", "float"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _unquoted)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_layer(path: Path) -> Layer:
    """A config file, in YAML or JSON."""
    try:
        content = path.read_bytes()
        if path.suffix == ".json":  # which is YAML too, but for its tabs
            content = content.replace(b"\t", b" ")
        layer = copy.deepcopy(_parsed(content)) or {}
    except (SetupError, yaml.YAMLError) as error:
        raise SetupError(f"{path}: {error}") from error
    if not isinstance(layer, dict):
        raise SetupError(f"{path} must hold lines of the form `key: value`.")
    return layer


@functools.lru_cache(maxsize=8)
def _parsed(content: bytes) -> Any:
    """Every config starts from the packaged one, and this loader is slow."""
    return yaml.load(content, _Loader)


def parse_override(entry: str) -> Layer:
    """One KEY=VALUE of --config."""
    key, equals, text = entry.partition("=")
    if not equals:
        raise SetupError(f"--config takes KEY=VALUE, not {entry!r}. A target goes before --config.")
    try:
        return {key: yaml.load(text, _Loader)}
    except SetupError as error:
        raise SetupError(f"--config {key}: {error}") from error
    except yaml.YAMLError:
        return {key: text}  # such as a path that begins with @


def merge(layers: Iterable[Layer]) -> Layer:
    """One layer of several, the later winning.

    Mappings are merged and lists replaced. A whole definition replaces the earlier one; a part adjusts it.
    """
    return functools.reduce(_overlay, layers, {})


def _overlay(earlier: Any, later: Any, place: tuple[str, ...] = ()) -> Any:
    if place == ("sweep",):
        return later  # it has one key, so two layers' sweeps cannot be merged
    if isinstance(earlier, dict) and later is None and len(place) == 1:
        return earlier  # a heading with nothing below it
    if not isinstance(earlier, dict) or not isinstance(later, dict) or _is_whole_definition(later, place):
        return later
    return earlier | {key: _overlay(earlier.get(key), value, (*place, key)) for key, value in later.items()}


def _is_whole_definition(entry: Layer, place: tuple[str, ...]) -> bool:
    if place[:-1] == ("method_definitions",):
        return bool(entry.keys() & {"estimator", "rule", "extends"})
    return place[:-1] == ("dataset_definitions",) and (entry.keys() >= {"path", "label"} or "extends" in entry)


def replaced_by_presets(files: Sequence[Path]) -> list[str]:
    """A line for each preset among these layers that replaces values of the working folder's config.yaml."""
    own = Path("config.yaml")
    if own.resolve() not in (file.resolve() for file in files):
        return []
    return [
        f"The preset {file.stem} replaces {', '.join(keys)} of {own}."
        for file in files
        if file.resolve().parent == PRESETS.resolve() and (keys := _replaced(read_layer(own), read_layer(file), ()))
    ]


def _replaced(own: Any, preset: Any, place: tuple[str, ...]) -> list[str]:
    if isinstance(own, dict) and isinstance(preset, dict) and len(place) < 2 and place != ("sweep",):
        return [name for key in own if key in preset for name in _replaced(own[key], preset[key], (*place, key))]
    return [] if own is None or own == preset else [".".join(place)]


def preset_names() -> list[str]:
    """The names that --preset takes."""
    return sorted(path.stem for path in PRESETS.glob("*.yaml"))


def preset_file(name: str) -> Path:
    """The config file of a preset."""
    if not isinstance(name, str):
        raise SetupError(f"preset takes one name, not {name!r}. The presets are {', '.join(preset_names())}.")
    if name not in preset_names():
        raise SetupError(f"Unknown preset {name!r}. {suggest(name, preset_names())}")
    return PRESETS / f"{name}.yaml"


def own_config(folder: Path = Path()) -> list[Path]:
    """The working folder's config.yaml, if it has one."""
    return [folder / "config.yaml"] if (folder / "config.yaml").is_file() else []
