"""The one owner of a run's folder, which has one writer at a time.

It replaces or deletes only what smilebench wrote, and only while the file is as it was written. A list in the folder
has smilebench's names there, with the hash of each file that a user may want to edit.
"""

import filecmp
import itertools
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from smilebench._errors import Damaged, SetupError, say
from smilebench._files import PACKAGE, digest, file_sha256, read_json, write_json
from smilebench.store import migrate
from smilebench.store.records import read_fields, write_record

_STATISTICS = ("cells", "choices", "euclidean", "focus", "focus_by_dataset", "friedman", "gains", "pairs", "ranks")
_FIGURES = ("accuracy_cost", "critical_difference", "gains", "ranking", "reproduction")
_TABLES = ("table1", "controls", "times", "tuning")
TABLES = tuple(f"{name}.{suffix}" for name in _TABLES for suffix in ("md", "tex", "csv"))
PAGE = (
    "report.html",
    "reproduction.csv",
    "statistics/scores.csv",  # these two only where the run is in another folder
    "statistics/run.yaml",
    *(f"statistics/{name}.csv" for name in _STATISTICS),
    *(f"figures/{name}.{suffix}" for name in _FIGURES for suffix in ("pdf", "png")),
)
VIEWS = (*TABLES, *PAGE)  # what is made from a run's scores
SWEEP = ("sweep/sweep.csv", "sweep/sweep.pdf", "sweep/sweep.png")
RUN_FILES = ("provenance.json", "scores.csv", "run.yaml", "requirements.txt")
_FOLDERS = ("cells", "datasets", "splits", "logs", "plans", "stamps", "theory")
EVERYTHING = (*VIEWS, *SWEEP, *RUN_FILES, *_FOLDERS)

_NO_HASH = ""  # in the list: a folder, or a file whose content as we wrote it is not known

# Between stored splits and what is written from them
REPORTING_CODE = [PACKAGE / name for name in ("reporting", "store", "metrics.py", "pipeline/collect.py")]


def is_snapshot(path: Path) -> bool:
    """Whether the path is results/published, or lies in it."""
    return "/results/published/" in f"{path.resolve().as_posix()}/"


def is_editable(name: str) -> bool:
    """Whether this name in a run's folder is that of a file for people, and not of a record, an array or a log."""
    return name in (*VIEWS, *SWEEP, *RUN_FILES) or Path(name).parent == Path("theory")


class Folder:
    """An output folder. Its methods take names relative to it, such as "figures/ranking.pdf"."""

    def __init__(self, path: Path) -> None:
        self._shown, self.path = path, path.expanduser().absolute()
        self._own = self.path / ".smilebench"  # the locks, the list, and files on their way in
        self._list = self._own / "written.json"

    def is_at(self, other: Path) -> bool:
        """Whether the other path leads to this folder."""
        return os.path.realpath(self.path) == os.path.realpath(other.expanduser())

    def holds_a_run(self) -> bool:
        """Whether a finished run is here."""
        with suppress(OSError, Damaged):
            return "cells" in read_fields(self.path / "provenance.json")[1]
        return False

    def check(self, names: Collection[str] = EVERYTHING, inputs: Iterable[Path] = ()) -> None:
        """Refuse to write these names here if that could cost the user a file. Nothing is written."""
        for path in (self.path, *self.path.parents):
            if path.is_file():
                raise SetupError(f"{self._shown} cannot be a folder, since {path} is a file.")
            if path.is_symlink() and not path.exists():
                raise SetupError(f"{self._shown} cannot be a folder, since the link {path} leads nowhere.")
        if is_snapshot(self.path):
            raise SetupError("results/published is a snapshot that no rule writes; choose another output_dir.")
        self.holds_a_run()  # which refuses a newer format
        if theirs := self._present(names) - self._ours().keys():
            named = sorted(name for name in theirs if "/" not in name or name.partition("/")[0] not in theirs)
            raise SetupError(
                f"{self._shown} has {', '.join(named)}, which smilebench did not write and would replace. "
                "Choose another output folder, or move them."
            )
        outputs = {(self.path / name).resolve() for name in names}
        for file in (file for file in inputs if file.expanduser().resolve() in outputs):
            raise SetupError(f"{file} is an input, and this run would replace it. Choose another output folder.")

    @contextmanager
    def held(self, names: Collection[str] = EVERYTHING) -> Iterator[None]:
        """Check the folder, and keep other writers out."""
        self.check(names)
        with ExitStack() as stack:
            try:
                stack.enter_context(self._lock("lock", blocking=False))
            except TimeoutError as error:
                raise SetupError(f"Another run is writing to {self._shown}.") from error
            except OSError as error:
                raise SetupError(f"{self._shown} cannot be locked for writing: {error.strerror}.") from error
            folders = [name for name in _with_folders(names) if not is_editable(name)]
            write_json(self._list, self._ours() | dict.fromkeys(folders, _NO_HASH))
            try:
                yield
            finally:
                with suppress(OSError):  # a name that we did not use is the user's again
                    used = {name: known for name, known in self._listed().items() if (self.path / name).exists()}
                    write_json(self._list, used)

    @contextmanager
    def writing(self, names: Collection[str]) -> Iterator[None]:
        """Clear these names for a block that writes any of them, and note what it wrote."""
        self.remove(names)
        self._note(dict.fromkeys(names, _NO_HASH))  # ours, even if the block is killed
        try:
            yield
        finally:
            with suppress(OSError):
                self._note({name: self._hash(name) or _NO_HASH for name in names})

    @contextmanager
    def staging(self, purpose: str) -> Iterator[Path]:
        """Yield an empty folder, for files that `move_in` takes once all are whole."""
        staged = self._own / "staged" / purpose
        shutil.rmtree(staged, ignore_errors=True)
        try:
            yield staged
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def move_in(self, staged: Path) -> list[str]:
        """Move the staged files to their places, and return their names. Meanwhile no run loads from here."""
        names = [file.relative_to(staged).as_posix() for file in staged.rglob("*") if file.is_file()]
        names.sort(key=lambda name: name == "provenance.json")  # which is the first to go, and the last to come
        with self.writing([name for name in reversed(names) if is_editable(name)]):
            for name in names:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(staged / name, self.path / name, copy_function=shutil.copyfile)
        return names

    @contextmanager
    def replacing_run(self) -> Iterator[Path]:
        """Yield a folder for a run's files, and move them in. The views of other scores go."""
        with self.staging("run") as staged:
            yield staged
            scores = self.path / "scores.csv"
            if not (scores.is_file() and filecmp.cmp(scores, staged / scores.name, shallow=False)):
                self.remove(VIEWS)
            self.move_in(staged)

    def remove(self, names: Iterable[str]) -> None:
        """Delete these files. One that is not as we wrote it is moved aside, and that is said."""
        listed = self._listed()
        for name in names:
            path, known = self.path / name, listed.get(name)
            if known and known == self._hash(name):
                path.unlink()
            elif os.path.lexists(path):
                kept = path.rename(_free_name_beside(path))
                cause = "was changed after smilebench wrote it" if known else "may hold changes of yours"
                say(f"{self._shown / name} {cause}, and is kept as {kept.name}.")

    def copy_in(self, origin: Path, names: Iterable[str | None], staged: Path | None = None) -> None:
        """Copy those of another run's files and folders that exist, and lie where a run keeps such things."""
        for name in map(Path, filter(None, names)):
            if name.parts[0] in ("cells", "datasets", "splits", "sweep") and ".." not in name.parts:
                for file in filter(Path.is_file, [origin / name, *(origin / name).rglob("*")]):
                    copy = (staged or self.path) / file.relative_to(origin)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)

    def write_stamp(self, name: str, stamp: str, files: Iterable[str | Path]) -> None:
        """Tie files with fixed names, such as table1.md, to `stamp`, a hash of all that they were made from.

        File times miss a return to an earlier config and a file that was cut short, and .snakemake/ may be deleted.
        """
        hashes = {Path(file).as_posix(): found for file in files if (found := self._hash(file))}
        write_record(self.path / "stamps" / f"{name}.json", {"stamp": stamp, "files": hashes})

    def has_stamp(self, name: str, stamp: str) -> bool:
        """Whether the files that were stamped under this name have this stamp, and are as they were then."""
        stored, hashes = _read_stamp(self.path / "stamps" / f"{name}.json")
        return stored == stamp and all(self._hash(file) == known for file, known in hashes.items())

    def _lock(self, name: str, blocking: bool = True) -> Any:
        from filelock import FileLock  # here, or it would count as a library of each method that imports smilebench

        return FileLock(self._own / name, blocking=blocking, thread_local=False)

    def _hash(self, name: str | Path) -> str | None:
        return file_sha256(self.path / name) if (self.path / name).is_file() else None

    def _note(self, hashes: dict[str, str]) -> None:
        with self._lock("list.lock"):  # the tables, the sweep and the theory are jobs that may run at once
            write_json(self._list, self._listed() | hashes)

    def _present(self, names: Iterable[str]) -> set[str]:
        """Those that exist, and the folders that they lie in. An empty folder is nobody's."""
        paths = {name: self.path / name for name in _with_folders(names)}
        return {
            name for name, path in paths.items() if (any(path.iterdir()) if path.is_dir() else os.path.lexists(path))
        }

    def _ours(self) -> dict[str, str]:
        """The list does not outlast a folder that was emptied of all but hidden files."""
        listed = self._listed()
        present = (name for name in listed if (self.path / name).exists())
        return listed if any(listed[name] in (_NO_HASH, self._hash(name)) for name in present) else {}

    def _listed(self) -> dict[str, str]:
        """Our names, with their hashes. A copy that lacks the list has the hashes of its stamps, if any."""
        with suppress(OSError, ValueError, TypeError):
            return dict(read_json(self._list))
        stamps = [*migrate.stamp_files(self.path), *self.path.glob("stamps/*.json")]
        hashes = {name: known for file in stamps for name, known in _read_stamp(file)[1].items() if is_editable(name)}
        names = migrate.own_names(self.path)
        if not names and (hashes or self.holds_a_run() or any(self.path.glob("cells/*/*/split-0.json"))):
            names = sorted(self._present(EVERYTHING))
        return dict.fromkeys(names, _NO_HASH) | hashes


def files_hash(*paths: Path) -> str:
    """A hash, for a stamp, of these files and of the code and templates in these folders."""
    inner = [file for path in paths for file in path.rglob("*") if file.suffix in (".py", ".html", ".css", ".js")]
    return digest(sorted(map(file_sha256, [*inner, *filter(Path.is_file, paths)])))


def _read_stamp(path: Path) -> tuple[str | None, dict[str, str]]:
    """The stamp, and the hashes of its files."""
    with suppress(OSError, Damaged, KeyError, TypeError, ValueError):
        fields = read_fields(path)[1]
        return fields["stamp"], dict(fields["files"])
    return None, {}


def _free_name_beside(path: Path) -> Path:
    """table1.edited.tex, or else table1.edited-2.tex, and so on."""
    marks = itertools.chain(["edited"], (f"edited-{number}" for number in itertools.count(2)))
    beside = (path.with_name(f"{path.stem}.{mark}{path.suffix}") for mark in marks)
    return next(other for other in beside if not os.path.lexists(other))


def _with_folders(names: Iterable[str]) -> set[str]:
    return {part for name in names for part in (name, name.partition("/")[0])}
