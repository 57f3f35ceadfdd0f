"""The code behind a result: the hash of its files, and the versions of its libraries."""

import functools
import importlib.metadata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from smilebench._errors import SetupError
from smilebench._files import digest, file_sha256
from smilebench._paths import PACKAGE
from smilebench.config.methods import Settings
from smilebench.config.values import estimators_in
from smilebench.store.fingerprint.code_text import code_hash
from smilebench.store.fingerprint.imports import CORE, KNOWN, Imports, files_named_in, follow_imports, module_of
from smilebench.store.format1 import format1_source

# All code between a dataset and its predictions. Supervising, timing and storing change no score.
SPLITTING = ["datasets/splits.py"]
_PREPARING = [*SPLITTING, "datasets/preprocess.py", "evaluation/labels.py"]
_FITTING = ["evaluation/estimators.py", "evaluation/model.py", "evaluation/solve.py"]
_TUNING = ["evaluation/tuning.py"]
_TUNING_BY_METRIC = ["evaluation/retrieval.py", "evaluation/scoring.py"]
_RUNNING_PROGRAMS = ["evaluation/program.py"]

_ONLY_FOR_DISPLAY = {"pandas", "matplotlib"}  # unless a method's own files import them


@dataclass(frozen=True)
class Code:
    source: str  # a hash of `files` without their comments
    versions: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)  # the hashes of their bytes, by path
    format1_source: str = ""  # what a run of format 1 would have called this code

    def is_unchanged(self) -> bool:
        paths = list(map(Path, self.files))
        if not all(path.is_file() for path in paths):
            return False
        return all(file_sha256(path) == self.files[str(path)] for path in paths) or _hash_of(paths) == self.source


def method_code(
    settings: Settings, defining: str = "", loaded: Iterable[Path] = (), packages: Iterable[str] = ()
) -> Code:
    """`defining` is the estimator's own module; it, `loaded` and `packages` come from importing a user's method."""
    files = [Path(source) for source in settings.sources]
    if settings.rule and not Path(settings.rule).is_file():
        raise SetupError(f"The rule file {settings.rule} does not exist.")
    if settings.rule:
        imports = follow_imports(files=[*files, *files_named_in(Path(settings.rule))])
    else:
        estimators = [str(settings.estimator), *estimators_in([settings.params, settings.grid])]
        imports = follow_imports(filter(None, [*map(module_of, estimators), defining]), files)
    old_name = format1_source(imports, is_rule=bool(settings.rule))
    return _code(imports, old_name, loaded, set(packages) - _ONLY_FOR_DISPLAY)


def module_code(module: str) -> Code:
    return _code(follow_imports([module]), "", (), set())


def evaluation_code(settings: Settings | None = None) -> str:
    """A hash of the shared code that a method's results depend on; without a method, of all of it."""
    if settings and settings.rule:
        return package_hash(*_PREPARING, *_RUNNING_PROGRAMS)
    names = [*_PREPARING, *_FITTING]
    names += _TUNING if not settings or settings.is_tuned else []
    names += _TUNING_BY_METRIC if settings and settings.tuning_metric != "accuracy" else []
    names += [] if settings else _RUNNING_PROGRAMS
    voting = _voting_code() if not settings or settings.neighbors else ""
    return digest([package_hash(*names), voting])


@functools.cache
def package_hash(*names: str) -> str:
    return _hash_of(PACKAGE / name for name in names)


def versions_of(libraries: Iterable[str] = ()) -> dict[str, str]:
    names = set(CORE.values())
    for library in libraries:
        names.update([KNOWN[library]] if library in KNOWN else _distributions().get(library, []))
    return {name: _version(name) for name in sorted(names - {"smilebench"})}


@functools.cache
def _voting_code() -> str:
    return module_code("smilebench.learners._shared.neighbors").source


def _code(imports: Imports, old_name: str, loaded: Iterable[Path], packages: set[str]) -> Code:
    paths = {path.resolve() for path in (*imports.files.values(), *loaded)}
    paths -= {PACKAGE / "__init__.py", PACKAGE / "learners" / "__init__.py"}  # they only list names
    source = _hash_of(paths)
    return Code(source, versions_of(imports.libraries | packages), {str(p): file_sha256(p) for p in paths}, old_name)


def _hash_of(paths: Iterable[Path]) -> str:
    """Without their folders, so that a project can be moved."""
    return digest(sorted([path.name, code_hash(path)] for path in paths))


_distributions = functools.cache(importlib.metadata.packages_distributions)
_version = functools.cache(importlib.metadata.version)
