"""The shipped config with overrides, as Snakemake would merge it."""

from smilebench._files import read_yaml
from smilebench._paths import PROJECT
from smilebench.planning._config import validated
from smilebench.planning._definitions import resolve_method


def merged(**overrides):
    return read_yaml(PROJECT / "config.yaml") | overrides


def config(**overrides):
    return validated(merged(**overrides))


def settings_of(definition, **overrides):
    """The settings of a built-in method's name, or of a definition."""
    if isinstance(definition, str):
        return resolve_method(definition, config(**overrides))["settings"]
    return resolve_method("mine", config(method_definitions={"mine": definition}, **overrides))["settings"]
