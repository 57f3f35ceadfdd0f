"""The setting that a sweep varies."""

import json
from dataclasses import dataclass
from typing import Any

from smilebench._errors import SetupError

_OF_THE_PROTOCOL = ("train_fraction", "seed")


@dataclass(frozen=True)
class Sweep:
    key: str
    values: list[Any]

    @classmethod
    def of(cls, written: dict[str, list[Any]]) -> "Sweep | None":
        if not written:
            return None
        if len(written) > 1:
            raise SetupError(f"sweep varies one key at a time, but has {', '.join(written)}.")
        sweep = cls(*next(iter(written.items())))
        if sweep.key not in _OF_THE_PROTOCOL and not (sweep.method and sweep.parameter):
            raise SetupError(f"sweep cannot vary {sweep.key!r}. It takes train_fraction, seed or <method>.<parameter>.")
        return sweep

    @property
    def method(self) -> str:
        """Empty where the protocol is varied."""
        return self.key.rpartition(".")[0]

    @property
    def parameter(self) -> str:
        return self.key.rpartition(".")[2]

    @property
    def texts(self) -> list[str]:
        """The values as the sweep's table has them."""
        return [value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in self.values]
