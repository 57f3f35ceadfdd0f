"""See which files and packages a method really loads. Reading its imports misses some."""

import sys
import sysconfig
from collections.abc import Collection
from pathlib import Path
from typing import Any

from smilebench._paths import PACKAGE
from smilebench.store.fingerprint.imports import KNOWN, is_installed

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


class Watch:
    """From its creation on. It cannot be ended, so it is for a process that serves one method."""

    def __init__(self) -> None:
        self._before = set(sys.modules)
        self._executed: set[str] = set()
        sys.addaudithook(self._note)  # a file that is loaded by its path need not enter sys.modules

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self._executed.add(getattr(arguments[0], "co_filename", ""))

    def files(self, estimator_modules: Collection[str]) -> set[Path]:
        """The user's own files, our learners', and those of the installed package that the method comes from."""
        packages = {name.partition(".")[0] for name in estimator_modules} - KNOWN.keys()
        own = {path for name, path in self._modules().items() if name.partition(".")[0] in packages}
        loaded = {*self._modules().values(), *map(Path, self._executed)}
        return {path.resolve() for path in loaded if path.is_file() and _counts(path.resolve(), path in own)}

    def packages(self) -> set[str]:
        return {name.partition(".")[0] for name, path in self._modules().items() if is_installed(path)}

    def _modules(self) -> dict[str, Path]:
        new = {name: module for name, module in sys.modules.copy().items() if name not in self._before}
        files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in new.items()}
        return {name: Path(file) for name, file in files.items() if isinstance(file, str)}


def _counts(path: Path, is_own: bool) -> bool:
    if path.is_relative_to(PACKAGE):
        return path.is_relative_to(PACKAGE / "learners") and path.name != "__init__.py"
    return is_own or not (is_installed(path) or path.is_relative_to(_STANDARD_LIBRARY))
