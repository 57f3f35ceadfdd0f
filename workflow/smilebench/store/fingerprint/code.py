"""A result's key: a hash of all that decides it, and of nothing else. Code counts by its files and its libraries.

Our own code goes by the earliest hash that `make certify` found to give the same results. A hash that
data/certified.json does not list stands for itself.
"""

import functools
import importlib.metadata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import PACKAGE, PROJECT, digest, file_sha256, read_json, slug
from smilebench.config.settings import RESULT_SETTINGS, Settings
from smilebench.config.sources import Source
from smilebench.config.values import estimators_in
from smilebench.store.fingerprint.code_text import code_hash
from smilebench.store.fingerprint.imports import CORE, KNOWN, Imports, files_named_in, follow_imports, module_of

# These hand on values, which keys hold themselves.
_CARRIERS = ("_errors", "_files", "config.methods", "config.model", "config.sources", "datasets.readers", "store")
_ONLY_FOR_DISPLAY = {"pandas", "matplotlib"}  # unless a method's own files import them
_LISTS_OF_NAMES = {PACKAGE / "__init__.py", PACKAGE / "learners" / "__init__.py"}


@dataclass(frozen=True)
class Code:
    source: str  # a hash of the files without their comments
    versions: dict[str, str]
    files: dict[str, tuple[str, str]] = field(default_factory=dict)  # by path, the hashes with and without comments
    format1_source: str = ""  # what a run of format 1 would have called this code

    def is_unchanged(self) -> bool:
        return all(
            Path(file).is_file() and (file_sha256(Path(file)) == whole or code_hash(Path(file)) == bare)
            for file, (whole, bare) in self.files.items()
        )


def data_key(source: Source) -> str:
    return digest(source.identity.get("values") or source.identity)


def with_files(source: Source) -> Source:
    splitting = earliest_hash("splits", digest(named_hashes(reached(("datasets.splits",)))))
    splits_key = digest([data_key(source), source.protocol.for_key(), splitting, versions_of()])
    name = slug(source.name)
    return replace(
        source, file=f"datasets/{name}-{data_key(source)}.npz", splits_file=f"splits/{name}-{splits_key}.npz"
    )


def cell_key(source: Source, settings: Settings, code: Code) -> str:
    """With a split's number, this finds a result. So the number of random splits is no part of it."""
    has_folds = settings.is_tuned or settings.rule
    n_splits = source.protocol.n_splits if source.protocol.splitting == "folds" else 0
    protocol = replace(source.protocol, n_splits=n_splits, cv_folds=source.protocol.cv_folds if has_folds else 0)
    deciding = {key: getattr(settings, key) for key in RESULT_SETTINGS}
    return digest(
        [data_key(source), protocol.for_key(), deciding, code.source, code.versions, evaluation_code(settings)]
    )


def method_code(
    settings: Settings, defining: str = "", loaded: Iterable[Path] = (), packages: Iterable[str] = ()
) -> Code:
    """`defining` is the estimator's own module; it, `loaded` and `packages` come from importing a user's method."""
    files, modules = [Path(source) for source in settings.sources], []
    if settings.rule and not Path(settings.rule).is_file():
        raise SetupError(f"The rule file {settings.rule} does not exist.")
    if settings.rule:
        files += files_named_in(Path(settings.rule))
    else:
        estimators = [str(settings.estimator), *estimators_in([settings.params, settings.grid])]
        modules = list(filter(None, [*map(module_of, estimators), defining]))
    theirs = follow_imports(modules, files, ends=("smilebench.",))
    ours = {path for module in theirs.ends for path in own_imports(module).files.values()}
    paths = {path.resolve() for path in (*theirs.files.values(), *loaded)} - ours
    earliest = [earliest_module(module) for module in theirs.ends]
    named = named_hashes(paths) + [
        file.rpartition("/")[2].rsplit(" ", 1) for file in set().union(*(f for f, _ in earliest))
    ]
    versions = versions_of(theirs.libraries.union(set(packages) - _ONLY_FOR_DISPLAY, *(names for _, names in earliest)))
    hashes = {str(path): (file_sha256(path), code_hash(path)) for path in (*paths, *ours, *shared_files(settings))}
    old_name = "" if theirs.ends else theirs.format1_source(is_rule=bool(settings.rule))
    return Code(digest(sorted(named)), versions, hashes, old_name)


@functools.cache
def own_imports(module: str) -> Imports:
    """What a method gets by importing this module of ours. Of the package as a whole, that is the learners."""
    return follow_imports(["smilebench.learners" if module == "smilebench" else module])


def earliest_module(module: str) -> tuple[list[str], list[str]]:
    """Its files, each as "path hash", and its libraries."""
    imports, table = own_imports(module), _certified()
    entry = table["modules"].get(module)
    if entry and entry["present"] == digest(named_hashes(imports.files.values())):
        return [table["files"][number] for number in entry["files"]], entry["libraries"]
    paths = set(imports.files.values()) - _LISTS_OF_NAMES
    files = [f"{path.as_posix()} {code_hash(path)}".removeprefix(f"{PACKAGE.as_posix()}/") for path in paths]
    return files, sorted(imports.libraries)


def shared_files(settings: Settings | None = None) -> list[Path]:
    """All code between a dataset and a score that this method passes through; without a method, all of it."""
    is_rule = bool(settings and settings.rule)
    starts = ["evaluation.fit", "evaluation.program" if is_rule else "evaluation.answer"]
    if not settings:
        return reached((*starts, "evaluation.program"))
    unused = [] if settings.is_tuned else ["evaluation.tuning"]
    return reached(tuple(starts), (*unused, *([] if settings.neighbors else ["learners._shared.neighbors"])))


@functools.cache
def reached(modules: tuple[str, ...], unused: tuple[str, ...] = ()) -> list[Path]:
    """The files of these modules of ours and of what they import."""
    ends = tuple(f"smilebench.{name}." for name in (*_CARRIERS, *unused))
    return list(follow_imports([f"smilebench.{name}" for name in modules], ends=ends).files.values())


def path_name(settings: Settings | None) -> str:
    """The way that a method takes through the shared code, as the certified table names it."""
    if not settings or settings.rule:
        return "program" if settings else "all"
    tuning = "tuned" if settings.tuning_metric == "accuracy" else "tuned by a metric"
    return f"{tuning if settings.is_tuned else 'untuned'}, {'k-NN' if settings.neighbors else 'classifier'}"


def evaluation_code(settings: Settings | None = None) -> str:
    return earliest_hash(path_name(settings), digest(named_hashes(shared_files(settings))))


def earliest_hash(name: str, present: str) -> str:
    entry = _certified()["shared"].get(name)
    return entry["earliest"] if entry and entry["present"] == present else present


def named_hashes(paths: Iterable[Path]) -> list[list[str]]:
    """Without their folders, so that a project can be moved."""
    return sorted([path.name, code_hash(path)] for path in set(paths) - _LISTS_OF_NAMES)


def versions_of(libraries: Iterable[str] = ()) -> dict[str, str]:
    names = set(CORE.values())
    for library in libraries:
        names.update([KNOWN[library]] if library in KNOWN else _distributions().get(library, []))
    return {name: _version(name) for name in sorted(names - {"smilebench"})}


@functools.cache
def _certified() -> dict[str, Any]:
    return read_json(PROJECT / "data" / "certified.json")


_distributions = functools.cache(importlib.metadata.packages_distributions)
_version = functools.cache(importlib.metadata.version)
