"""Hash the code behind a result: a module, the local modules that it imports, and the libraries' versions."""

import ast
import functools
import hashlib
import importlib
import importlib.metadata
import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

from smilebench._errors import SetupError
from smilebench._files import digest

# These fit every method, and are identified by version alone.
_CORE = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn", "numba": "numba", "llvmlite": "llvmlite"}
_KNOWN = _CORE | {"metric_learn": "metric-learn", "pandas": "pandas", "arff": "liac-arff", "yaml": "pyyaml"}
_LAZY_PACKAGES = ("smilebench", "smilebench.learners")


@dataclass(frozen=True)
class Code:
    source: str
    versions: dict[str, str]


def code_of(modules: Iterable[str] = (), files: Iterable[Path] = ()) -> Code:
    """`modules` are import names; `files` are programs and other files, relative to the working folder."""
    hashes: dict[str, str] = {}
    libraries: set[str] = set()
    named = set(modules)
    pending: list[tuple[str, str | None]] = [(name, None) for name in named]
    for file in files:
        hashes[file.as_posix()] = _hash(file)
        if file.suffix == ".py":  # a script imports from its own folder
            pending += [(name, str(file.parent)) for name in _imports(file, "")]
    while pending:
        name, folder = pending.pop()
        top = name.partition(".")[0]
        if name in hashes:
            continue
        path = _locate(name, folder)
        if path is None or _is_installed(path, top):
            if top not in sys.stdlib_module_names and folder is None and _is_installed(_locate(top, None), top):
                libraries.add(top)
            if path and name in named and top not in _KNOWN:  # reinstalling need not change its version
                hashes[name] = _hash(path)
            continue
        hashes[name] = _hash(path)
        parent = name.rpartition(".")[0]
        if parent and top != "smilebench":
            pending.append((parent, folder))
        if path.suffix == ".py":
            pending += [(found, folder) for found in _imports(path, name if path.stem == "__init__" else parent)]
    if "metric_learn" in libraries and "smilebench.learners._metric_learn" not in hashes:
        return code_of([*named, "smilebench.learners._metric_learn"], files)
    return Code(digest(hashes), _versions(libraries))


def files_named_in(rule_file: Path) -> list[Path]:
    """The rule file, and each existing file whose path it spells out, from the working folder or its own."""
    text = rule_file.read_text(encoding="utf-8", errors="replace")
    words = {*re.findall(r"[^\s\"'=,(){}<>]+", text), *re.findall(r"[\"']([^\"'\n]+)[\"']", text)}
    paths = (base / word for word in words if len(word) < 200 for base in (Path(), rule_file.parent))
    return sorted(
        {
            rule_file,
            *(
                path
                for path in paths
                if not path.is_absolute() or path.is_relative_to(rule_file.parent)
                if path.is_file()
            ),
        }
    )


def _hash(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error


def _is_installed(path: Path | None, top: str) -> bool:
    if path is None or top == "smilebench":
        return False
    return top in sys.stdlib_module_names or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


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


def _imports(path: Path, package: str) -> tuple[str, ...]:
    return _parse_imports(path.read_bytes(), package)


@functools.cache
def _parse_imports(source: bytes, package: str) -> tuple[str, ...]:
    try:
        return tuple(name for node in ast.walk(ast.parse(source)) for name in _imported_by(node, package))
    except (SyntaxError, ValueError, ImportError):
        return ()  # importing it reports the fault; its bytes are hashed all the same


def _imported_by(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        for name in (alias.name for alias in node.names):
            if module in _LAZY_PACKAGES and name[0].isupper():  # one learner, not all that the package lists
                yield f"smilebench.learners._{name.lower()}"
            else:
                yield from (module, f"{module}.{name}")


def _versions(libraries: set[str]) -> dict[str, str]:
    names = set(_CORE.values())
    for library in libraries:
        names.update([_KNOWN[library]] if library in _KNOWN else _distributions().get(library, []))
    return {name: _version(name) for name in sorted(names)}


_distributions = functools.cache(importlib.metadata.packages_distributions)
_version = functools.cache(importlib.metadata.version)
