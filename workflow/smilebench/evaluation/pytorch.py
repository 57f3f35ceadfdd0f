"""What a method in PyTorch needs: a seed, one thread, and rows in single precision.

PyTorch is never imported here. A method may import it at any time, even inside `fit`, so an action that it needs waits
for that import.
"""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")

# How PyTorch's layers refuse float64. Their wording differs, and none has an error type of its own.
_REFUSES_DOUBLES = re.compile(r"\b[Dd]ouble(Tensor)?\b|torch\.float64|mixed dtype|MPS Tensor to float64")


class _AfterImport:
    """Calls actions with the module `torch`. While they wait for it, this is one of Python's module finders."""

    def __init__(self) -> None:
        self._waiting: dict[object, Callable[[Any], None]] = {}

    def call(self, key: object, action: Callable[[Any], None]) -> None:
        """Now if PyTorch is imported, or else then. It replaces an action that waits under the same key."""
        if torch := sys.modules.get("torch"):
            action(torch)
            return
        if not self._waiting:
            sys.meta_path.insert(0, self)
        self._waiting[key] = action

    def cancel(self, key: object) -> None:
        if self._waiting.pop(key, None) and not self._waiting:
            sys.meta_path.remove(self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != "torch":
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec: Any = next(filter(None, specs), None)
        if spec and spec.loader:
            run_module = spec.loader.exec_module

            def run_module_and_actions(torch: Any) -> None:
                run_module(torch)
                for key, action in list(self._waiting.items()):
                    self.cancel(key)
                    action(torch)

            spec.loader.exec_module = run_module_and_actions
        return spec


_AFTER_IMPORT = _AfterImport()


def seed_torch(seed: int) -> None:
    """Seed PyTorch's generators, and keep it to one thread, as sums then round alike."""

    def settle(torch: Any) -> None:
        has_gpu = torch.cuda.is_available() or torch.backends.mps.is_available()
        generators = torch if has_gpu else torch.default_generator  # the first takes longer than many a fit
        generators.manual_seed(seed)
        torch.set_num_threads(1)

    _AFTER_IMPORT.call(seed_torch, settle)


@contextmanager
def restoring_torch() -> Iterator[None]:
    """Leave PyTorch's generators and threads as they were before the block, or as an import within it made them."""
    with ExitStack() as stack:

        def save(torch: Any) -> None:
            in_use = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else []
            stack.enter_context(torch.random.fork_rng(in_use, device_type="cuda"))
            stack.callback(torch.set_num_threads, torch.get_num_threads())

        stack.callback(_AFTER_IMPORT.cancel, seed_torch)
        stack.callback(_AFTER_IMPORT.cancel, save)
        _AFTER_IMPORT.call(save, save)
        yield


def in_its_precision(call: Callable[[type], Result]) -> Result:
    """The result of a call with rows of the type float64; or of float32, if a network refuses those."""
    try:
        return call(np.float64)
    except (RuntimeError, TypeError, ValueError) as error:
        if "torch" not in sys.modules or not _REFUSES_DOUBLES.search(str(error)):
            raise
    return call(np.float32)
