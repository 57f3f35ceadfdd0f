"""`make schema` writes the config's JSON schema, for editors, from the model that checks the config."""

from typing import Any

import yaml
from pydantic import TypeAdapter

from smilebench._files import PROJECT
from smilebench.config.model import Config
from smilebench.config.standard import standard

FILE = PROJECT / "workflow" / "schemas" / "config.schema.yaml"


def schema_text() -> str:
    schema = _for_a_layer(TypeAdapter(Config).json_schema())
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema"
    for key in ("protocol", *standard().settings):  # a file may leave these at null
        schema["properties"][key] = {"anyOf": [schema["properties"][key], {"type": "null"}]}
    return "# Written by `make schema` from config/model.py.\n" + yaml.safe_dump(
        schema, default_flow_style=None, width=120
    )


def _for_a_layer(node: Any, are_names: bool = False) -> Any:
    """A config file may leave out any key, and config.yaml has the defaults."""
    if isinstance(node, list):
        return list(map(_for_a_layer, node))
    if not isinstance(node, dict):
        return node
    left_out = () if are_names else ("required", "default", "title", "description")
    return {key: _for_a_layer(value, key == "properties") for key, value in node.items() if key not in left_out}


if __name__ == "__main__":
    FILE.write_text(schema_text(), encoding="utf-8")
