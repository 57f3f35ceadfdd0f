"""Get a built-in dataset's files: from data/raw, else the mirror, else each address in turn."""

import gzip
import logging
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pooch
import requests
from filelock import FileLock

from smilebench._errors import SetupError, say
from smilebench._files import digest, replacing
from smilebench.config.sources import BuiltIn
from smilebench.datasets.catalogue import has_published_values, require_published_values

TIMEOUT_SECONDS = 10.0
_RETRIES = 2
_GZIP_MARK = b"\x1f\x8b"

pooch.get_logger().setLevel(logging.WARNING)  # it would print each address, with any password in it


class Unusable(Exception):
    """Why one address did not give the file."""


class HostDown(Unusable):
    """A fault that the host's other addresses will have too."""


def fetch(name: str, entry: BuiltIn, raw_folder: Path, mirror: str | None, hosts_folder: Path) -> None:
    """Put the dataset's files in `raw_folder / name`. A run's jobs note in `hosts_folder` which hosts are down."""
    for part in entry.files:
        target = raw_folder / name / part.file
        if target.exists():
            require_published_values(target, part)
        else:
            _fetch_file(name, part, target, [*_mirrored(name, part, mirror), *part.addresses], hosts_folder)


def _fetch_file(name: str, part: BuiltIn, target: Path, addresses: list[str | Path], hosts_folder: Path) -> None:
    tried = []
    for address in addresses:
        try:
            content = _published_content(address, name, part, hosts_folder)
        except Unusable as reason:
            tried.append(f"{re.sub(r'//[^/]*@', '//', str(address))}: {reason}")  # without credentials
            continue
        if tried:
            say("\n".join([f"{name} came from a later address, after", *tried]))
        if target.suffix == ".gz" and not content.startswith(_GZIP_MARK):
            content = gzip.compress(content)
        with replacing(target) as temporary:
            temporary.write_bytes(content)
        return
    advice = (
        f"Fetch the file {part.file} from one of these addresses (some hold it in an archive) and put it at "
        f"{target}, or set SMILEBENCH_MIRROR.\n"
        "For a demo that needs no network: make demo, or smilebench run --preset demo"
    )
    raise SetupError("\n".join([f"No address gave the dataset {name}. Tried:", *tried, advice]))


def _mirrored(name: str, part: BuiltIn, mirror: str | None) -> list[str | Path]:
    mirror = mirror or os.environ.get("SMILEBENCH_MIRROR")
    if not mirror:
        return []
    if mirror.startswith("file://"):
        mirror = unquote(urlsplit(mirror).path)
    if "://" in mirror:
        return [f"{mirror.rstrip('/')}/{name}/{quote(part.file)}"]
    return [Path(mirror).expanduser() / name / part.file]


def _published_content(address: str | Path, name: str, part: BuiltIn, hosts_folder: Path) -> bytes:
    """The data file's bytes. The address gives that file, or an archive that holds it."""
    with tempfile.TemporaryDirectory() as folder:
        file = address if isinstance(address, Path) else _download_in_turn(address, Path(folder), hosts_folder)
        try:
            for path in _members(file, name, part, Path(folder, "unpacked")) or [file]:
                if has_published_values(path, part):
                    return path.read_bytes()
        except OSError as error:
            raise Unusable(error.strerror) from error
        with file.open("rb") as answer:
            is_page = re.search(rb"<(!doctype )?html", answer.read(1000), re.IGNORECASE)
    raise Unusable("an HTML page came in place of the data" if is_page else "it does not hold the published values")


def _members(file: Path, name: str, part: BuiltIn, folder: Path) -> list[Path]:
    with suppress(zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError):  # damaged: the check of values says so
        if zipfile.is_zipfile(file):
            pooch.Unzip(extract_dir=folder)(str(file), "download", None)
        elif tarfile.is_tarfile(file):  # the one member only, since a tar file's paths may lead anywhere
            pooch.Untar([f"{name}/{part.file}"], extract_dir=folder)(str(file), "download", None)
    return [path for path in folder.rglob("*") if path.name == part.file and path.is_file()]


def _download_in_turn(address: str, folder: Path, hosts_folder: Path) -> Path:
    """Jobs take turns at a host, so that only the first waits for one that is down."""
    verdict = hosts_folder / digest(urlsplit(address).netloc)
    with FileLock(verdict.with_suffix(".lock")):
        if verdict.exists():
            raise Unusable(f"{verdict.read_text()}, earlier in this run")
        store = pooch.create(folder, "", registry={"file": None}, urls={"file": address}, retry_if_failed=_RETRIES)
        try:
            return Path(store.fetch("file", downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)))
        except requests.RequestException as error:
            reason = _reason(error)
            if isinstance(reason, HostDown):
                verdict.write_text(str(reason))
            raise reason from error


def _reason(error: requests.RequestException) -> Unusable:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        is_down = status >= 500 or status == 429
        return HostDown(f"HTTP {status}") if is_down else Unusable(f"HTTP {status}")
    if isinstance(error, requests.exceptions.SSLError):
        return HostDown("TLS failed: the certificate is not trusted, or the handshake broke")
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return HostDown("timed out")
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return Unusable("the answer was cut short")
    if isinstance(error, requests.ConnectionError):
        return HostDown("no connection")
    return Unusable(f"not a usable HTTP(S) address ({type(error).__name__})")
