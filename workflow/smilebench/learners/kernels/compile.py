"""How kernels are compiled: for the signature that their annotations give, and cached on disk.

No other file uses Numba beyond its documented interface, and `test_compile.py` checks each such use.
"""

import functools
import hashlib
import inspect
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, Any, get_args

import numba
import numpy as np
from filelock import FileLock
from llvmlite import binding
from numba import types
from numba.core import cgutils, config
from numba.extending import register_jitable

# Read-only in the signature, so that one compiled version takes writable and read-only arrays alike.
Vector = Annotated[np.ndarray, types.Array(types.float64, 1, "C", readonly=True)]
Matrix = Annotated[np.ndarray, types.Array(types.float64, 2, "C", readonly=True)]
Blocks = Annotated[np.ndarray, types.Array(types.float64, 3, "C", readonly=True)]
Indices = Annotated[np.ndarray, types.Array(types.int64, 1, "C", readonly=True)]
IndexMatrix = Annotated[np.ndarray, types.Array(types.int64, 2, "C", readonly=True)]
OutVector = Annotated[np.ndarray, types.float64[::1]]
OutMatrix = Annotated[np.ndarray, types.float64[:, ::1]]
OutBlocks = Annotated[np.ndarray, types.float64[:, :, ::1]]
OutIndices = Annotated[np.ndarray, types.int64[:, ::1]]
OutIndexVector = Annotated[np.ndarray, types.int64[::1]]
OutBits = Annotated[np.ndarray, types.uint32[:, ::1]]
Singles = Annotated[np.ndarray, types.float32[:, ::1]]
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


def _numba_type(hint: Any) -> Any:
    """Of a scalar, one of the arrays above, or a named tuple of those."""
    if hasattr(hint, "_fields"):
        return types.NamedTuple([_numba_type(each) for each in hint.__annotations__.values()], hint)
    return _SCALARS.get(hint) or get_args(hint)[1]


def _hash_of(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]


# Numba's cache notices edits to a kernel's own file only. These files are compiled into the others.
_SHARED_FILES = ("compile.py", "jacobi.py", "neighbors.py", "r2lml_hinge.py", "simd.py", "tiles.py")
_SHARED_HASH = _hash_of(Path(__file__).with_name(name) for name in _SHARED_FILES)

# Nothing calls a kernel from C, and an entry point for that would hold a second copy of it to compile.
_WITHOUT_C_ENTRY: dict[str, Any] = {"no_cfunc_wrapper": True}


def targets_avx512() -> bool:
    """Whether Numba compiles for AVX-512: that of this processor, unless NUMBA_CPU_FEATURES names another."""
    features = getattr(config, "CPU_FEATURES", None)
    if features is None:
        try:
            features = binding.get_host_cpu_features().flatten()
        except RuntimeError:  # LLVM cannot tell on every system
            return False
    return "+avx512f" in features.split(",")


def item_address(context: Any, builder: Any, array_type: Any, array: Any, indices: list[Any]) -> Any:
    """Code for the address of array[indices], with no test for negative indices."""
    fields = context.make_array(array_type)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, array_type, fields, indices)


def load_compiler(dispatcher: Any) -> None:
    """Import the rest of Numba now, which it would otherwise do when it first loads or compiles a function."""
    dispatcher.targetctx.refresh()


def subroutine(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call. Without Numba's runtime it neither allocates nor counts references."""
    return register_jitable(error_model="numpy", _nrt=False, **_WITHOUT_C_ENTRY)(function)


class kernel:
    """Decorator of a function that Python calls. It is compiled, or loaded, on first use, and cannot allocate."""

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
        function.__qualname__ = f"{function.__name__}_{_SHARED_HASH}"  # names the cache files
        compiled = numba.njit(function, error_model="numpy", nogil=True, **_WITHOUT_C_ENTRY)
        try:
            compiled.enable_caching()
        except RuntimeError:
            warnings.warn(
                "No writable folder for compiled kernels, so every process compiles them anew. "
                "Set NUMBA_CACHE_DIR to a writable folder.",
                stacklevel=2,
            )
            for signature in self._signatures():
                compiled.compile(signature)
        else:
            load_compiler(compiled)  # most of the time that loading takes, so nobody should wait for it
            _load_or_compile(compiled, self._signatures())
        compiled.disable_compile()
        return compiled

    def _signatures(self) -> list[tuple]:
        annotations = [parameter.annotation for parameter in inspect.signature(self._function).parameters.values()]
        return [tuple(map(_numba_type, annotations))]


class kernel_in_either_precision(kernel):
    """A kernel that also takes all its matrices and blocks as float32. Its vectors stay float64."""

    def _signatures(self) -> list[tuple]:
        (doubles,) = super()._signatures()
        singles = tuple(kind.copy(dtype=types.float32) if getattr(kind, "ndim", 0) > 1 else kind for kind in doubles)
        return [doubles, singles]


def _load_or_compile(dispatcher: Any, signatures: list[tuple]) -> None:
    """Processes take turns, so that one compiles and the others load. Without locks the work is merely repeated."""
    cache = _Cache(dispatcher)
    with ExitStack() as held:
        with suppress(OSError):  # a drive without locks. A soft lock would outlive a job that is killed.
            held.enter_context(FileLock(cache.lock_file, fallback_to_soft=False))
        cache.discard_if_damaged()
        for signature in signatures:
            dispatcher.compile(signature)
        if dispatcher.stats.cache_misses:
            cache.mark_as_intact()


class _Cache:
    """Numba's files for one kernel, and an empty file named after their hash that marks them as intact.

    Numba checks nothing when it loads: an emptied file raises for ever, and damaged machine code would be run.
    """

    def __init__(self, dispatcher: Any) -> None:
        function = dispatcher.py_func
        self._folder = Path(dispatcher.stats.cache_path)
        self._name = f"{Path(inspect.getfile(function)).stem}.{function.__qualname__}"
        self.lock_file = self._folder / f"{self._name}.lock"

    def discard_if_damaged(self) -> None:
        with suppress(FileNotFoundError):  # without locks, another process may be discarding them
            if not self._mark().exists():
                for file in self._files():
                    file.unlink()

    def mark_as_intact(self) -> None:
        with suppress(FileNotFoundError):
            self._mark().touch()

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"{self._name}-*.nb[ic]"))

    def _mark(self) -> Path:
        return self._folder / f"{self._name}.{_hash_of(self._files())}.intact"


def compile_imported() -> None:
    """Make the kernels of every imported module ready, so that no fit's time includes compiling."""
    for pending in kernel._imported:
        _ = pending._compiled
