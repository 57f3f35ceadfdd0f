"""How kernels are compiled: one signature each, taken from the annotations, and cached on disk."""

import functools
import hashlib
import inspect
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, get_args

import numba
import numpy as np
from numba import types
from numba.extending import register_jitable

from smilebench.learners.kernels.numba_internals import WITHOUT_C_ENTRY, WITHOUT_RUNTIME, load_compiler

if sys.platform != "win32":
    import fcntl

# Read-only in the signature, so that one compiled version takes writable and read-only arrays alike.
Vector = Annotated[np.ndarray, types.Array(types.float64, 1, "C", readonly=True)]
Matrix = Annotated[np.ndarray, types.Array(types.float64, 2, "C", readonly=True)]
Blocks = Annotated[np.ndarray, types.Array(types.float64, 3, "C", readonly=True)]
Indices = Annotated[np.ndarray, types.Array(types.int64, 1, "C", readonly=True)]
OutVector = Annotated[np.ndarray, types.float64[::1]]
OutMatrix = Annotated[np.ndarray, types.float64[:, ::1]]
OutBlocks = Annotated[np.ndarray, types.float64[:, :, ::1]]
OutIndices = Annotated[np.ndarray, types.int64[:, ::1]]
OutBits = Annotated[np.ndarray, types.uint32[:, ::1]]
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}

# Numba's cache notices edits to a kernel's own file only. These files are compiled into the others.
_SHARED_FILES = ("compile.py", "numba_internals.py", "selection.py", "shrink.py", "simd.py", "tiles.py")
_SHARED_SOURCE = hashlib.sha256(b"".join(Path(__file__).with_name(name).read_bytes() for name in _SHARED_FILES))


def subroutine(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call. It cannot allocate, and so pays for no reference counts."""
    return register_jitable(error_model="numpy", **WITHOUT_RUNTIME, **WITHOUT_C_ENTRY)(function)


class kernel:
    """Decorator of a compiled function that Python calls. It is compiled, or loaded, on first use."""

    _imported: list["kernel"] = []  # noqa: RUF012

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._imported.append(self)

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled(*arguments)

    @functools.cached_property
    def _compiled(self) -> Any:
        function = self._function
        function.__qualname__ = f"{function.__name__}_{_SHARED_SOURCE.hexdigest()[:8]}"  # names the cache file
        annotations = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
        signature = tuple(_SCALARS.get(hint) or get_args(hint)[1] for hint in annotations)
        compiled = numba.njit(function, error_model="numpy", nogil=True, **WITHOUT_C_ENTRY)
        try:
            compiled.enable_caching()
        except RuntimeError:
            warnings.warn(
                "No writable folder for compiled kernels, so every process compiles them anew. "
                "Set NUMBA_CACHE_DIR to a writable folder.",
                stacklevel=2,
            )
            compiled.compile(signature)
        else:
            load_compiler(compiled)  # most of the time that loading takes, so nobody should wait for it
            with _locked(Path(str(compiled.stats.cache_path), f"{function.__module__}.{function.__name__}.lock")):
                compiled.compile(signature)
        compiled.disable_compile()
        return compiled


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Processes take turns, so that one compiles and the others load. Without locks the work is merely repeated."""
    with ExitStack() as held:
        if sys.platform != "win32":
            with suppress(OSError):
                file = held.enter_context(path.open("ab"))  # NFS locks only a file that is open for writing
                fcntl.flock(file, fcntl.LOCK_EX)
        yield


def compile_imported() -> None:
    """Make the kernels of every imported module ready, so that no fit's time includes compiling."""
    for pending in kernel._imported:
        _ = pending._compiled
