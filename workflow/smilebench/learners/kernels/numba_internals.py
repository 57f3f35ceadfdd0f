"""All that the kernels take from Numba beyond its documented interface. `test_compile.py` checks each part."""

from typing import Any

from llvmlite import binding
from numba.core import cgutils, config

# Without Numba's runtime a function cannot allocate, and takes views of arrays without counting references.
WITHOUT_RUNTIME: dict[str, Any] = {"_nrt": False}
# Nothing calls a kernel from C, and an entry point for that would hold a second copy of it to compile.
WITHOUT_C_ENTRY: dict[str, Any] = {"no_cfunc_wrapper": True}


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
