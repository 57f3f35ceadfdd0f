"""One display of a run's progress: cells done, time left and failures. Jobs report to it through a file."""

import threading
import time
from collections import Counter
from contextlib import suppress
from typing import TextIO

from tqdm import tqdm

from smilebench.pipeline.batches import rough_rows
from smilebench.pipeline.plan import Plan

_POLL_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 20  # where there is no bar; a tenth of the time so far, once that is more

# From Python 3.14 on, tqdm's own lock starts a helper process, which complains when an interrupt ends it.
tqdm.set_lock(threading.RLock())


def report_done(plan: Plan, cell: str, status: str) -> None:
    with (plan.folder / "progress").open("a") as file:
        file.write(f"{cell} {status}\n")


class Progress:
    def __init__(self, plan: Plan, with_table: bool, stream: TextIO, as_bar: bool) -> None:
        work = [(cell.folder, cell.dataset, len(cell.due)) for cell in plan.all_cells(with_table) if cell.due]
        if plan.theory:
            parts = [*plan.theory.experiments, *plan.theory.diagnostics]
            work += [(part.file, part.dataset, 1) for part in parts if part.is_due]
        self._due = Counter({cell: count for cell, _, count in work})
        self._weight = {cell: rough_rows(plan.sources[dataset]) for cell, dataset, _ in work}
        self._file, self._stream = plan.folder / "progress", stream
        self._bar = tqdm(total=1, file=stream, bar_format="{bar:20} {desc}", disable=not (as_bar and work))
        self._started = self._printed = time.monotonic()
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        if work:
            self._thread.start()

    def end(self) -> None:
        self._ended.set()
        if self._thread.is_alive():
            self._thread.join()
        self._bar.close()

    def _follow(self) -> None:
        while not self._ended.wait(_POLL_SECONDS):
            self._show(is_last=False)
        self._show(is_last=True)

    def _show(self, is_last: bool) -> None:
        share, text = self._state()
        now = time.monotonic()
        pause = max(_SECONDS_BETWEEN_LINES, (now - self._started) / 10)
        if not self._bar.disable:
            self._bar.n = share
            self._bar.set_description_str(text)
        elif is_last or (share < 1 and now - self._printed > pause):
            print(text, file=self._stream, flush=True)
            self._printed = now

    def _state(self) -> tuple[float, str]:
        events: list[tuple[str, str, str]] = []
        with suppress(OSError):
            events = [line.rpartition(" ") for line in self._file.read_text().splitlines()]
        done = Counter(cell for cell, _, _ in events) & self._due
        n_failed = len({cell for cell, _, status in events if status in ("failed", "timeout")})
        # The splits of a large dataset count for more, which is all that is known of their cost.
        share = sum(self._weight[cell] * done[cell] for cell in done) / sum(
            self._weight[c] * n for c, n in self._due.items()
        )
        elapsed = time.monotonic() - self._started
        n_done = sum(done[cell] == count for cell, count in self._due.items())
        parts = [
            f"{n_done} of {len(self._due)} cells ({done.total()} of {self._due.total()} splits) done",
            f"{n_failed} with failures",
        ]
        parts.append(f"{tqdm.format_interval(elapsed)} so far")
        if 0 < share < 1:
            parts.append(f"about {tqdm.format_interval(elapsed * (1 - share) / share)} left")
        return share, ", ".join(parts)
