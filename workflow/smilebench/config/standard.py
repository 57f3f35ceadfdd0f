"""`Standard`: the standard protocol, read from data/standard.yaml, which describes the fields."""

import functools
from dataclasses import dataclass
from typing import Any

from smilebench._files import PROJECT, read_yaml
from smilebench.config.layers import Layer


@dataclass(frozen=True)
class Wide:
    """When a dataset is wide, and what changes then."""

    columns: int
    classes: int
    budget: int
    methods: list[str]
    controls: list[str]


@dataclass(frozen=True)
class Standard:
    """The standard protocol's settings, and what it changes in the built-in methods."""

    settings: Layer
    under_cosine: Layer
    neighbors: list[int]
    budget: int
    wide: Wide
    methods: dict[str, dict[str, Any]]


@functools.cache
def standard() -> Standard:
    """The one that comes with the package."""
    written = read_yaml(PROJECT / "data" / "standard.yaml")
    return Standard(**written | {"wide": Wide(**written["wide"])})
