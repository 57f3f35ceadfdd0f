"""Compile every kernel into its cache, so that no later job waits for one."""

import importlib
import pkgutil

from smilebench.learners import kernels
from smilebench.learners.kernels.compile import compile_imported

if __name__ == "__main__":
    for module in pkgutil.iter_modules(kernels.__path__):
        importlib.import_module(f"{kernels.__name__}.{module.name}")
    compile_imported()
