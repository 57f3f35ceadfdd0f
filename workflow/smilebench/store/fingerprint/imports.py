"""Find the files behind a module: by reading its imports, and by watching what it really loads."""

import ast
import importlib.util
import os
import re
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from smilebench._files import PACKAGE
from smilebench.store.fingerprint.code_text import read_code, syntax_nodes

# These are known by their versions alone. The first five fit every method.
CORE = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn", "numba": "numba", "llvmlite": "llvmlite"}
KNOWN = CORE | {"metric_learn": "metric-learn", "pandas": "pandas", "arff": "liac-arff", "yaml": "pyyaml"}
_FOR_METRIC_LEARN = "smilebench.learners._metric_learn"
_LAZY_PACKAGES = ("smilebench", "smilebench.learners")
_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc")
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


@dataclass(frozen=True)
class Imports:
    """What reading some modules' imports found."""

    files: dict[str, Path]  # by module name, or by path for what is no module
    libraries: set[str]  # installed packages that these import
    ends: set[str]  # modules that were not followed


def follow_imports(modules: Iterable[str] = (), files: Iterable[Path] = (), ends: tuple[str, ...] = ()) -> Imports:
    """`modules` are import names; `files` are programs and other files, relative to the working folder.

    Modules whose names begin with one of `ends` are noted, but not followed.
    """
    found = Imports({}, set(), set())
    named = set(modules)
    pending: list[tuple[str, str | None]] = [(name, None) for name in named]
    for file in files:
        found.files[file.as_posix()] = file
        if file.suffix == ".py":  # a script imports from its own folder
            pending += [(name, str(file.parent)) for name in _imports(file, "")]
    seen = set()
    while pending:
        name, folder = entry = pending.pop()
        top = name.partition(".")[0]
        if name in found.files or entry in seen or (top in sys.stdlib_module_names and folder is None):
            continue
        seen.add(entry)
        path = _locate(name, folder)
        if path and f"{name}.".startswith(ends):
            found.ends.add(name)
            continue
        if path is None or (is_installed(path) and top != "smilebench"):
            home = _locate(top, None) if folder is None and top != "smilebench" else None
            if home and is_installed(home):
                found.libraries.add(top)
            if path and name in named and top not in KNOWN:  # reinstalling need not change its version
                found.files[name] = path
            continue
        found.files[name] = path
        parent = name.rpartition(".")[0]
        if parent and top != "smilebench":
            pending.append((parent, folder))
        if path.suffix == ".py":
            pending += [(inner, folder) for inner in _imports(path, name if path.stem == "__init__" else parent)]
    if "metric_learn" in found.libraries and _FOR_METRIC_LEARN not in {*found.files, *found.ends, *named}:
        return follow_imports([*named, _FOR_METRIC_LEARN], files, ends)
    return found


def module_of(estimator: str) -> str:
    """For one of our learners that is its own file, not the package that lists them all."""
    module, _, name = estimator.rpartition(".")
    return f"smilebench.learners._{name.lower()}" if module in _LAZY_PACKAGES else module


def files_named_in(rule_file: Path) -> list[Path]:
    """The rule file, and each existing file whose path it spells out, from the working folder or its own."""
    text = rule_file.read_text(encoding="utf-8", errors="replace")
    words = {*re.findall(r"[^\s\"'=,(){}<>]+", text), *re.findall(r"[\"']([^\"'\n]+)[\"']", text)}
    paths = [base / word for word in words if len(word) < 200 for base in (Path(), rule_file.parent)]
    near = [path for path in paths if not path.is_absolute() or path.is_relative_to(rule_file.parent)]
    return sorted({rule_file, *filter(Path.is_file, near)})


def is_installed(path: Path) -> bool:
    """Whether a file belongs to an installed package."""
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


def _locate(name: str, folder: str | None) -> Path | None:
    """A module's file, found without running it or its packages."""
    top, *inner = name.split(".")
    try:
        spec = importlib.util.find_spec(top) if folder is None else PathFinder.find_spec(top, [folder])
    except (ImportError, ValueError):
        return None
    locations = list(spec.submodule_search_locations or []) if spec else []
    for part in inner:
        spec = PathFinder.find_spec(part, locations)
        locations = [path for base in locations if Path(path := f"{base}/{part}").is_dir()]
    return Path(spec.origin) if spec and spec.has_location and spec.origin else None


def _imports(path: Path, package: str) -> list[str]:
    try:
        return [name for node in syntax_nodes(read_code(path)) for name in _imported_by(node, package)]
    except (SyntaxError, ValueError, ImportError):
        return []  # importing it reports the fault; it is hashed all the same


def _imported_by(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        for name in (alias.name for alias in node.names):
            if module in _LAZY_PACKAGES and name[0].isupper():
                yield module_of(f"{module}.{name}")
            elif module in _LAZY_PACKAGES and name.startswith("_"):  # one module, not all that the package lists
                yield f"{module}.{name}"
            else:
                yield from (module, f"{module}.{name}")


class Watch:
    """Notes the modules and files that this process loads. It cannot be ended, so the process serves one method."""

    def __init__(self) -> None:
        self._before = set(sys.modules)
        self._executed: set[str] = set()
        self._read: set[str] = set()
        self._written: set[str] = set()
        sys.addaudithook(self._note)  # a file that is loaded by its path need not enter sys.modules

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            self._executed.add(getattr(arguments[0], "co_filename", ""))
        elif event == "open" and not isinstance(arguments[0], int):
            name, _, flags = arguments
            is_replaced = flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
            (self._written if is_replaced else self._read).add(os.path.abspath(os.fsdecode(name)))
        elif event == "os.rename":
            self._written.add(os.path.abspath(os.fsdecode(arguments[1])))

    def inputs(self) -> set[Path]:
        """The files that it opened for reading and did not write, and those of the working folder that it missed."""
        paths = (Path(name) for name in self._read - self._written)
        return {path for path in paths if _is_input(path)}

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


def _is_input(path: Path) -> bool:
    """Not a module's file, a library's or the system's."""
    if path.suffix == ".py" or "__pycache__" in path.parts or is_installed(path):
        return False
    if any(path.is_relative_to(folder) for folder in (PACKAGE, _STANDARD_LIBRARY, *map(Path, _SYSTEM_FOLDERS))):
        return False
    return path.is_file() or (path.is_relative_to(Path.cwd()) and not path.exists())


def _counts(path: Path, is_own: bool) -> bool:
    if path.is_relative_to(PACKAGE):
        return path.is_relative_to(PACKAGE / "learners") and path.name != "__init__.py"
    return is_own or not (is_installed(path) or path.is_relative_to(_STANDARD_LIBRARY))
