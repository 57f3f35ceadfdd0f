"""Download one address within a bounded time, and say in a few words why that failed."""

import io
import logging
import threading
import time
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

import pooch
import requests

PATIENCE_SECONDS = 10.0  # a source that is sending earns more time
_BYTES_PER_EARNED_SECOND = 5000
_RETRIES = 2
_LARGEST_FILE = 50 * 2**20

pooch.get_logger().setLevel(logging.WARNING)  # it would print each address, with any password in it


class Unusable(Exception):
    """Why one source did not give the file."""


class HostDown(Unusable):
    """A fault that the host's other addresses will have too."""


class _Buffer(io.BytesIO):
    def write(self, chunk: Any) -> int:
        if self.tell() > _LARGEST_FILE:
            raise Unusable("the answer is far too large")
        return super().write(chunk)


def download(address: str, folder: Path) -> Path:
    store = pooch.create(folder, "", registry={"file": None}, urls={"file": address}, retry_if_failed=_RETRIES)
    try:
        return Path(store.fetch("file", downloader=_attempt))
    except requests.RequestException as error:
        raise _explain(error)[0] from error


def _attempt(address: str, output: str, _: Any) -> None:
    """Pooch tries again after an error of requests, so only those that may pass are left as such."""
    try:
        Path(output).write_bytes(_receive(address))
    except requests.RequestException as error:
        reason, may_pass = _explain(error)
        if may_pass:
            raise
        raise reason from error


def _receive(address: str) -> bytes:
    """In a thread, because no socket time-out bounds a name look-up or an answer that trickles."""
    buffer = _Buffer()
    outcome: Future[bytes] = Future()

    def work() -> None:
        try:
            pooch.HTTPDownloader(timeout=PATIENCE_SECONDS)(address, buffer, None)
            outcome.set_result(buffer.getvalue())
        except Exception as error:
            outcome.set_exception(error)

    started = time.monotonic()
    threading.Thread(target=work, daemon=True).start()
    while not wait([outcome], 0.05).done:
        if time.monotonic() - started > PATIENCE_SECONDS + buffer.tell() / _BYTES_PER_EARNED_SECOND:
            raise HostDown("timed out")
    return outcome.result()


def _explain(error: requests.RequestException) -> tuple[Unusable, bool]:
    """A short reason, and whether another try may help."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        is_down = status >= 500 or status == 429
        return (HostDown if is_down else Unusable)(f"HTTP {status}"), is_down
    if isinstance(error, requests.exceptions.SSLError):
        return HostDown("TLS failed: the certificate is not trusted, or the handshake broke"), False
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return HostDown("timed out"), False
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return Unusable("the answer was cut short"), True
    if isinstance(error, requests.ConnectionError):
        return HostDown("no connection"), True
    return Unusable(f"not a usable HTTP(S) address ({type(error).__name__})"), False
