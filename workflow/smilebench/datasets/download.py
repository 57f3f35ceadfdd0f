"""Get a built-in dataset: from data/raw, else the mirror, else each address in turn."""

import fcntl
import gzip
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

from smilebench._errors import SetupError, say
from smilebench._files import digest, replacing
from smilebench.config.sources import BuiltIn
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.http import HostDown, Unusable, download
from smilebench.datasets.published import GZIP_MARK, pinned, pooled, read_raw_file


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
    hosts_folder.mkdir(parents=True, exist_ok=True)
    with (hosts_folder / digest(urlsplit(address).netloc)).open("a+") as verdict:
        with suppress(OSError):  # on a drive without locks, two jobs may wait at the same time
            fcntl.flock(verdict, fcntl.LOCK_EX)
        verdict.seek(0)
        if reason := verdict.read():
            raise Unusable(f"{reason}, earlier in this run")
        try:
            return download(address, folder)
        except HostDown as reason:
            verdict.write(str(reason))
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
