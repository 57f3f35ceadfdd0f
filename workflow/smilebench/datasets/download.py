"""Get a built-in dataset: from data/raw, else the mirror, else each address in turn and within a bounded time."""

import gzip
import io
import logging
import os
import re
import tarfile
import tempfile
import threading
import time
import zipfile
import zlib
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import pooch
import requests

from smilebench._errors import SetupError, say
from smilebench._files import digest, locked, replacing
from smilebench.config.sources import BuiltIn
from smilebench.datasets.catalogue import GZIP_MARK, pinned, pooled, read_raw_file
from smilebench.datasets.dataset import Dataset

PATIENCE_SECONDS = 10.0  # a source that is sending earns more time
_BYTES_PER_EARNED_SECOND = 5000
_RETRIES = 2
_LARGEST_FILE = 50 * 2**20

pooch.get_logger().setLevel(logging.WARNING)  # it would print each address, with any password in it


class Unusable(Exception):
    """Why one source did not give the file."""


class HostDown(Unusable):
    """A fault that the host's other addresses will have too."""


def fetch(name: str, entry: BuiltIn, raw_folder: Path, mirror: str | None, hosts_folder: Path) -> Dataset:
    """The dataset, whose files are then in `raw_folder`. A run's jobs note in `hosts_folder` which hosts are down."""
    datasets = [_fetch_file(name, part, raw_folder, mirror, hosts_folder) for part in entry.files]
    return pooled(raw_folder / name, entry) if entry.parts else datasets[0]


def _fetch_file(name: str, entry: BuiltIn, raw_folder: Path, mirror: str | None, hosts_folder: Path) -> Dataset:
    target = raw_folder / name / entry.file
    if target.exists():
        return read_raw_file(target, entry)
    tried = []
    for source in [*_mirrored(name, entry, mirror), *entry.addresses]:
        try:
            with tempfile.TemporaryDirectory() as folder:
                file = source if isinstance(source, Path) else _download_in_turn(source, Path(folder), hosts_folder)
                content, dataset = _verified(file, name, entry, Path(folder))
        except Unusable as reason:
            tried.append(f"{re.sub(r'//[^/]*@', '//', str(source))}: {reason}")  # without credentials
            continue
        if tried:
            say("\n".join([f"{name} came from a later source, after", *tried]))
        if target.suffix == ".gz" and not content.startswith(GZIP_MARK):
            content = gzip.compress(content)
        with replacing(target) as temporary:
            temporary.write_bytes(content)
        return dataset
    advice = (
        f"Fetch the file {entry.file} from one of these addresses (some hold it in an archive) and put it at "
        f"{target}, or set SMILEBENCH_MIRROR.\n"
        "For a demo that needs no network: make demo, or smilebench run --preset demo"
    )
    raise SetupError("\n".join([f"No source gave the dataset {name}. Tried:", *tried, advice]))


def _mirrored(name: str, entry: BuiltIn, mirror: str | None) -> list[str | Path]:
    mirror = mirror or os.environ.get("SMILEBENCH_MIRROR")
    if not mirror:
        return []
    if mirror.startswith("file://"):
        mirror = unquote(urlsplit(mirror).path)
    if "://" in mirror:
        return [f"{mirror.rstrip('/')}/{name}/{quote(entry.file)}"]
    return [Path(mirror).expanduser() / name / entry.file]


def _download_in_turn(address: str, folder: Path, hosts_folder: Path) -> Path:
    """Jobs take turns at a host, so that only the first waits for one that is down."""
    verdict = hosts_folder / digest(urlsplit(address).netloc)
    with locked(verdict.with_suffix(".lock")):
        if verdict.exists():
            raise Unusable(f"{verdict.read_text()}, earlier in this run")
        try:
            return download(address, folder)
        except HostDown as reason:
            verdict.write_text(str(reason))
            raise


def _verified(file: Path, name: str, entry: BuiltIn, folder: Path) -> tuple[bytes, Dataset]:
    """The data file's bytes and its dataset. `file` is that file, or an archive that holds it."""
    try:
        contents = [path.read_bytes() for path in _members(file, name, entry, folder / "unpacked") or [file]]
    except OSError as error:
        raise Unusable(error.strerror) from error
    for content in contents:
        if dataset := pinned(content, entry):
            return content, dataset
    if re.search(rb"<(!doctype )?html", contents[0][:1000], re.IGNORECASE):
        raise Unusable("an HTML page came in place of the data")
    raise Unusable("it does not hold the published values")


def _members(file: Path, name: str, entry: BuiltIn, folder: Path) -> list[Path]:
    with suppress(zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError):  # damaged: the check of values says so
        if zipfile.is_zipfile(file):
            pooch.Unzip(extract_dir=folder)(str(file), "download", None)
        elif tarfile.is_tarfile(file):  # the one member only, since a tar file's paths may lead anywhere
            pooch.Untar([f"{name}/{entry.file}"], extract_dir=folder)(str(file), "download", None)
    return [path for path in folder.rglob("*") if path.name == entry.file and path.is_file()]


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
