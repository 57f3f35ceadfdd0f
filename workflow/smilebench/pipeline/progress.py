"""A run's progress: what its jobs report, and the one display of it."""

import threading
import time
from collections import Counter
from contextlib import suppress
from typing import Self, TextIO

from smilebench.pipeline.cells import expected_seconds
from smilebench.pipeline.plan import Plan

_POLL_SECONDS = 0.2
_TRUSTED_SHARE = 0.1  # of the expected work, after which this machine's pace is known
_LEAST_WAIT, _LONGEST_WAIT = 20, 3600  # seconds between lines. Within these, the next comes when the time has doubled.


def report_event(plan: Plan, cell: str, event: str) -> None:
    """Note that a split has `started`, or the status that it ended with."""
    with (plan.folder / "progress").open("a", encoding="utf-8") as file:
        file.write(f"{cell} {event}\n")


class Progress:
    """One display of the cells done, the failures and what is running. Jobs report to it through a file.

    It is a bar if that is asked for and the stream is a terminal's or a notebook's, and otherwise a few lines.
    """

    def __init__(self, plan: Plan, stream: TextIO, as_bar: bool) -> None:
        from tqdm import tqdm  # here, or it would count as a library of each method whose module imports `evaluate`

        # From Python 3.14 on, its own lock starts a helper process, which complains when an interrupt ends it.
        tqdm.set_lock(threading.RLock())
        self._cells = {cell.folder: cell for cell in plan.all_cells() if cell.due}
        self._due = Counter({folder: len(cell.due) for folder, cell in self._cells.items()})
        self._due.update(part.file for part in (plan.theory.due() if plan.theory else ()))
        self._expected = None if plan.theory else expected_seconds(self._cells.values())
        self._file, self._stream = (plan.folder / "progress").absolute(), stream
        has_bar = as_bar and self._due and _can_redraw(stream)
        self._bar = tqdm(total=1, file=stream, bar_format="{bar:20} {desc}", disable=not has_bar)
        self._begun: Counter[str] = Counter()
        self._done: Counter[str] = Counter()
        self._failed: set[str] = set()
        self._bytes_read = 0
        self._started = self._printed = time.monotonic()
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()
        self._bar.close()

    def _follow(self) -> None:
        while self._due:
            is_last = self._ended.wait(_POLL_SECONDS)
            share, text = self._state()
            if self._bar.disable:
                self._print_now_and_then(text, is_done=share == 1)
            elif text != self._bar.desc:
                self._bar.n = share
                self._bar.set_description_str(text)
            if is_last or share == 1:
                return

    def _print_now_and_then(self, text: str, is_done: bool) -> None:
        wait = min(max(_LEAST_WAIT, self._printed - self._started), _LONGEST_WAIT)
        if is_done or time.monotonic() - self._printed > wait:
            print(text, file=self._stream, flush=True)
            self._printed = time.monotonic()

    def _count_new_events(self) -> None:
        with suppress(OSError), self._file.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                if not line.endswith(b"\n"):  # a job is still writing it
                    break
                self._bytes_read += len(line)
                cell, _, event = line.decode().rstrip().rpartition(" ")
                (self._begun if event == "started" else self._done)[cell] += 1
                if event in ("failed", "timeout"):
                    self._failed.add(cell)

    def _state(self) -> tuple[float, str]:
        self._count_new_events()
        done = self._done & self._due
        share, elapsed = done.total() / self._due.total(), time.monotonic() - self._started
        n_done = sum(done[cell] == count for cell, count in self._due.items())
        parts = [
            f"{n_done} of {len(self._due)} cells ({done.total()} of {self._due.total()} splits) done",
            f"{len(self._failed)} with failures",
            f"{self._bar.format_interval(elapsed)} so far",
        ]
        if self._expected and share < 1:
            share = sum((self._cells[cell].seconds or 0) * count for cell, count in done.items()) / self._expected
            if share > _TRUSTED_SHARE:
                parts.append(f"about {self._bar.format_interval(elapsed * (1 - share) / share)} left")
        running = dict.fromkeys(self._cells[cell].method for cell in self._begun - done if cell in self._cells)
        parts += [f"running {', '.join(running)}"] if running else []
        return share, ", ".join(parts)


def _can_redraw(stream: TextIO) -> bool:
    return stream.isatty() or type(stream).__module__.startswith("ipykernel")
