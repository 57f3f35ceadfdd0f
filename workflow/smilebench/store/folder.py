"""The one owner of a run's folder. It replaces or deletes only what smilebench wrote, and for one writer at a time."""

import filecmp
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from smilebench._errors import Damaged, SetupError
from smilebench._files import PACKAGE, digest, file_sha256, read_json, write_json
from smilebench.store.records import read_fields, write_record

_STATISTICS = ("cells", "choices", "euclidean", "focus", "focus_by_dataset", "friedman", "pairs", "ranks")
_FIGURES = ("accuracy_cost", "critical_difference", "reproduction")
_RANKING = ("figures/ranking.pdf", "figures/ranking.png")  # earlier versions wrote a page without it
_TIMES, _TABLE, _CONTROLS = (
    tuple(f"{name}.{suffix}" for suffix in ("md", "tex", "csv")) for name in ("times", "table1", "controls")
)
_PAGE = (
    *("report.html", "reproduction.csv", *(f"statistics/{name}.csv" for name in _STATISTICS)),
    *(f"figures/{name}.{suffix}" for name in _FIGURES for suffix in ("pdf", "png")),
)
VIEWS = (*_TIMES, *_TABLE, *_CONTROLS, *_PAGE, *_RANKING)  # what is made from a run's scores
SWEEP = ("sweep/sweep.csv", "sweep/sweep.pdf", "sweep/sweep.png")
RUN_FILES = ("scores.csv", "run.yaml", "requirements.txt", "provenance.json")
_RUN = (*RUN_FILES, "cells", "datasets", "splits", "logs", "plans", "seals", "theory")
EVERYTHING = (*VIEWS, *_RUN, *SWEEP)

# A copy, or a folder of an earlier version, has no list of our names. There, these files vouch for those.
_MARKS = {_TIMES: _TIMES, _CONTROLS: (*_TABLE, *_CONTROLS), ("statistics/focus_by_dataset.csv",): _PAGE, SWEEP: SWEEP}
_MARKS[(*_RANKING, "statistics/focus_by_dataset.csv")] = _RANKING

# Between stored splits and what is written from them
REPORTING_CODE = [PACKAGE / name for name in ("reporting", "store", "metrics.py", "pipeline/collect.py")]


def is_snapshot(path: Path) -> bool:
    return "/results/published/" in f"{path.resolve().as_posix()}/"


class Folder:
    def __init__(self, path: Path) -> None:
        self._shown, self.path = path, path.expanduser().absolute()
        self._own = self.path / ".smilebench"  # the lock, and the list of names here that are ours

    def is_at(self, other: Path) -> bool:
        return self.path.resolve() == other.expanduser().resolve()

    def holds_a_run(self) -> bool:
        with suppress(OSError, Damaged):
            return "cells" in read_fields(self.path / "provenance.json")[1]
        return False

    def check(self, names: Collection[str] = EVERYTHING, inputs: Iterable[Path] = ()) -> None:
        """Refuse to write these names here if that could cost the user a file. Nothing is written."""
        if is_snapshot(self.path):
            raise SetupError("results/published is a snapshot that no rule writes; choose another output_dir.")
        for file in filter(Path.is_file, (self.path, *self.path.parents)):
            raise SetupError(f"{self._shown} cannot be a folder, since {file} is a file.")
        self.holds_a_run()  # which refuses a newer format
        if theirs := self._present(names) - self._ours():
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
        from filelock import FileLock  # here, or it would count as a library of each method that imports smilebench

        self.check(names)
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self._own / "lock", blocking=False, thread_local=False))
            except TimeoutError as error:
                raise SetupError(f"Another run is writing to {self._shown}.") from error
            except OSError as error:
                raise SetupError(f"{self._shown} cannot be locked for writing: {error.strerror}.") from error
            claimed = self._ours() | _with_folders(names)
            write_json(self._own / "names.json", sorted(claimed))
            try:
                yield
            finally:
                with suppress(OSError):  # a name that we did not use is the user's again
                    used = [name for name in claimed if (self.path / name).exists()]
                    write_json(self._own / "names.json", sorted(used))

    @contextmanager
    def replacing_run(self) -> Iterator[Path]:
        """Yield a folder for a run's files, and move them in once all are whole. Meanwhile no run loads from here."""
        staged = self._own / "staged"
        shutil.rmtree(staged, ignore_errors=True)
        try:
            yield staged
            scores = self.path / "scores.csv"
            if not (scores.is_file() and filecmp.cmp(scores, staged / scores.name, shallow=False)):
                self.clear_views()
            (self.path / "provenance.json").unlink(missing_ok=True)
            files = [file.relative_to(staged) for file in staged.rglob("*") if file.is_file()]
            for file in sorted(files, key=lambda file: file.name == "provenance.json"):
                (self.path / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(staged / file, self.path / file, copy_function=shutil.copyfile)
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def clear_views(self, names: Iterable[str] = VIEWS) -> None:
        for name in self._ours().intersection(names):
            (self.path / name).unlink(missing_ok=True)

    def copy_in(self, origin: Path, names: Iterable[str | None], staged: Path | None = None) -> None:
        """Those of another run's files and folders that exist, and lie where a run keeps such things."""
        for name in map(Path, filter(None, names)):
            if name.parts[0] in ("cells", "datasets", "splits", "sweep") and ".." not in name.parts:
                for file in filter(Path.is_file, [origin / name, *(origin / name).rglob("*")]):
                    copy = (staged or self.path) / file.relative_to(origin)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)

    def seal(self, name: str, stamp: str, files: Iterable[Path]) -> None:
        """Tie files with fixed names, such as table1.md, to `stamp`, a hash of all that they were made from.

        File times miss a return to an earlier config and a file that was cut short, and .snakemake/ may be deleted.
        """
        paths = (file.absolute() for file in files if file.is_file())
        hashes = {str(path.relative_to(self.path)): file_sha256(path) for path in paths}
        write_record(self.path / "seals" / f"{name}.json", {"stamp": stamp, "files": hashes})

    def is_sealed(self, name: str, stamp: str) -> bool:
        with suppress(OSError, Damaged, KeyError, TypeError):
            seal = read_fields(self.path / "seals" / f"{name}.json")[1]
            hashes = {file: file_sha256(self.path / file) for file in seal["files"]}
            return seal == {"stamp": stamp, "files": hashes}
        return False

    def _present(self, names: Iterable[str]) -> set[str]:
        """Those that exist, and the folders that they lie in. An empty folder is nobody's."""
        paths = {name: self.path / name for name in _with_folders(names)}
        return {
            name for name, path in paths.items() if (any(path.iterdir()) if path.is_dir() else os.path.lexists(path))
        }

    def _ours(self) -> set[str]:
        """The list does not outlast a folder that was emptied of all but hidden files."""
        with suppress(OSError, ValueError):
            if any((self.path / name).exists() for name in ("plans", "cells", "provenance.json", "controls.csv")):
                return set(read_json(self._own / "names.json"))
        has_run = (
            self.holds_a_run() or (self.path / "plans/lock").is_file() or any(self.path.glob("cells/*/*/split-0.json"))
        )
        marked = [name for marks, names in _MARKS.items() if self._present(marks) >= set(marks) for name in names]
        return self._present([*marked, *(_RUN if has_run else ())])


def files_hash(*paths: Path) -> str:
    """For a stamp: of these files, and of the code and templates in these folders."""
    inner = [file for path in paths for file in path.rglob("*") if file.suffix in (".py", ".html", ".css")]
    return digest(sorted(map(file_sha256, [*inner, *filter(Path.is_file, paths)])))


def _with_folders(names: Iterable[str]) -> set[str]:
    return {part for name in names for part in (name, name.partition("/")[0])}
