"""The shipped config with overrides, and what the stages make of it."""

from smilebench.config.methods import resolve_method
from smilebench.config.model import make_config
from smilebench.config.protocol import Protocol
from smilebench.datasets.splits import make_split, make_task


def config(**overrides):
    """Under the paper's protocol, unless another is named."""
    return make_config([{"protocol": "paper"}, overrides])


def settings_of(definition, **overrides):
    """The settings of a built-in method's name, or of a definition."""
    if isinstance(definition, str):
        return resolve_method(definition, config(**overrides)).settings
    return resolve_method("mine", config(method_definitions={"mine": definition}, **overrides)).settings


def task_of(dataset, number=0, **protocol):
    """A split's task, and its test labels."""
    split = make_split(dataset, Protocol(**protocol), number)
    return make_task(dataset, Protocol(**protocol), split), dataset.labels[split.test]
