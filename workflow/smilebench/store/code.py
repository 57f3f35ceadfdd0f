"""What the code behind a result is known by: ours by its declared version, users' by its files, libraries by theirs."""

import functools
import importlib.metadata
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from smilebench._errors import SetupError
from smilebench._files import PACKAGE, digest
from smilebench.config.settings import Settings
from smilebench.config.values import estimators_in
from smilebench.store import versions
from smilebench.store.fingerprint.code_text import FileHash
from smilebench.store.fingerprint.imports import CORE, KNOWN, Imports, files_named_in, follow_imports, module_of
from smilebench.store.versions import Version, edits_among, estimator_versions, hash_now, package_files

_ONLY_FOR_DISPLAY = {"pandas", "matplotlib"}  # unless a method's own files import them
_LEARNERS, _THEORY = PACKAGE / "learners", PACKAGE / "theory"


@dataclass(frozen=True)
class Code:
    """The code of a method, of the pipeline or of the theory, as a plan found it."""

    version: str  # as in Version, such as "1" or "1+3fa376ebda94"
    libraries: dict[str, str] = field(default_factory=dict)  # their versions
    files: dict[str, FileHash] = field(default_factory=dict)  # by path

    def is_unchanged(self) -> bool:
        """Whether its files still hold the code that the plan found."""
        try:
            return all(_holds(file, hashes, os.stat(file).st_mtime_ns) for file, hashes in self.files.items())
        except FileNotFoundError:
            return False


def pipeline_code() -> Code:
    """All between a dataset and a score: the package, but for the theory and the methods' own files."""
    shared = [path for path in package_files() if not (path.is_relative_to(_LEARNERS) or path.is_relative_to(_THEORY))]
    return _declared(versions.PIPELINE_VERSION, {*shared, *_learners_files_of("evaluation")})


def theory_code() -> Code:
    """The experiments on the bound, with the learners' code that they use."""
    own = [path for path in package_files() if path.is_relative_to(_THEORY)]
    return _declared(versions.THEORY_VERSION, {*own, *_learners_files_of("theory")})


def method_code(
    settings: Settings, defining: str = "", loaded: Iterable[Path] = (), packages: Iterable[str] = ()
) -> Code:
    """`defining` is the estimator's own module; it, `loaded` and `packages` come from importing a user's method."""
    imports = _direct_imports(settings, defining)
    paths = {path.resolve() for path in (*imports.files.values(), *loaded)} | _files_behind(imports.ends)
    ours = {str(path): hash_now(path) for path in paths if path.is_relative_to(PACKAGE)}
    theirs = {str(path): FileHash.of(path) for path in paths if not path.is_relative_to(PACKAGE)}
    number = estimator_versions().get(str(settings.estimator))
    # A built-in estimator's own version vouches for the learners that it builds on.
    is_alone = number and not estimators_in([settings.params, settings.grid])
    other_code = [
        sorted([Path(file).name, hashes.code] for file, hashes in theirs.items()),  # so that a project can be moved
        edits_among(ours),
        {} if is_alone else _versions_of_learners(paths),
    ]
    libraries = imports.libraries | (set(packages) - _ONLY_FOR_DISPLAY)
    libraries = libraries.union(*(_imports_of(module).libraries for module in imports.ends))
    version = Version(number, digest(other_code) if any(other_code) else "")
    return Code(str(version), library_versions(libraries), ours | theirs)


def library_versions(modules: Iterable[str] = ()) -> dict[str, str]:
    """Of the libraries that fit every method, and of those that these top-level modules belong to."""
    names = set(CORE.values())
    for module in modules:
        names.update([KNOWN[module]] if module in KNOWN else _distributions().get(module, []))
    return {name: _version(name) for name in sorted(names - {"smilebench"})}


@functools.cache
def _holds(file: str, hashes: FileHash, changed_at: int) -> bool:
    """This is asked after every split, so a file is read again only once it has been touched."""
    return hashes.has_code_of(Path(file))


def _declared(number: int, paths: set[Path]) -> Code:
    files = {str(path): hash_now(path) for path in sorted(paths)}
    edits = edits_among(files)
    return Code(str(Version(number, digest(edits) if edits else "")), library_versions(), files)


def _direct_imports(settings: Settings, defining: str) -> Imports:
    """The user's files, and as `ends` the modules of ours that they, or the settings, name."""
    files, modules = [Path(file) for file in settings.sources], []
    if settings.rule and not Path(settings.rule).is_file():
        raise SetupError(f"The rule file {settings.rule} does not exist.")
    if settings.rule:
        files += files_named_in(Path(settings.rule))
    else:
        estimators = [str(settings.estimator), *estimators_in([settings.params, settings.grid])]
        modules = list(filter(None, [*map(module_of, estimators), defining]))
    return follow_imports(modules, files, ends=("smilebench.",))


def _versions_of_learners(paths: set[Path]) -> dict[str, int]:
    """Of the built-in estimators that these files define."""
    modules = {f"smilebench.learners.{path.stem}" for path in paths if path.parent == _LEARNERS}
    return {path: number for path, number in estimator_versions().items() if module_of(path) in modules}


@functools.cache
def _learners_files_of(subpackage: str) -> set[Path]:
    """The files of learners/ that a subpackage uses, such as the search for neighbours."""
    paths = (path.relative_to(PACKAGE.parent) for path in (PACKAGE / subpackage).rglob("*.py"))
    others = tuple(f"smilebench.{part.stem}." for part in PACKAGE.iterdir() if part.stem != subpackage)
    direct = follow_imports([".".join(path.with_suffix("").parts) for path in paths], ends=others).ends
    return _files_behind(module for module in direct if module.startswith("smilebench.learners"))


def _files_behind(modules: Iterable[str]) -> set[Path]:
    """Of these modules of ours: their files, those that they import, and the `__init__.py` that loads each."""
    files = {path for module in modules for path in _imports_of(module).files.values()}
    return files | {path.with_name("__init__.py") for path in files}


@functools.cache
def _imports_of(module: str) -> Imports:
    """What a method gets by importing this module of ours. Of the package as a whole, that is the learners."""
    return follow_imports(
        ["smilebench.learners" if module == "smilebench" else module], ends=("smilebench.reporting.",)
    )


_distributions = functools.cache(importlib.metadata.packages_distributions)
_version = functools.cache(importlib.metadata.version)
