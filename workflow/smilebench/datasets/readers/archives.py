"""Take a table out of a packed file, and refuse the files that are known not to be read."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeVar

from smilebench._errors import SetupError
from smilebench.datasets.readers.reading import Reading, check_limit, listed, quoted

_Choice = TypeVar("_Choice")

_PACKED: dict[bytes, Callable[[Path], Any]] = {rb"\x1f\x8b": gzip.open, rb"BZh\d1AY": bz2.open, rb"\xfd7zXZ": lzma.open}
_NO_TABLE = re.compile(r"(?i)\..*|readme.*|licen[cs]e.*|index|.*\.(names|md|pdf|html?)")  # such as macOS's ._ files

_UNPACK = "Unpack it first"
_SAVEZ = "Save the data with np.savez(file, X=X, y=y)"
_LOAD = "Load it in Python, such as with {}, and call smilebench.evaluate"
_PYTORCH = "a PyTorch file", _LOAD.format("torch.load")

# By their first bytes: what they are, and what to do. The first pattern that matches decides.
_REFUSED = {
    rb"\x1f\x9d": ("a .Z file", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("a .zst file", _UNPACK),
    rb".{257}ustar(\0| +\0)": ("a .tar file", _UNPACK),
    rb"7z\xbc\xaf": ("a .7z file", _UNPACK),
    rb"Rar!\x1a": ("a .rar file", _UNPACK),
    rb"\x93NUMPY": ("a .npy file", _SAVEZ),
    rb"PK\x03\x04.{26}[^\0]{1,200}?/data\.pkl": _PYTORCH,
    rb"\x80\x02\x8a\x0al\xfc\x9c": _PYTORCH,  # before version 1.6
    rb"\x80[\x02-\x05]": ("a pickle file", _SAVEZ),
    rb"\x89HDF\r\n": ("an HDF5 file", _LOAD.format("h5py or pandas.read_hdf")),
    rb'.{4}\0{4}\{\s*"': ("a safetensors file", _LOAD.format("safetensors.numpy.load_file")),
    rb"\$FL[23]@": ("an SPSS file", _LOAD.format("pandas.read_spss")),
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\0\x01]": ("a Stata file", _LOAD.format("pandas.read_stata")),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": ("a SAS file", _LOAD.format("pandas.read_sas")),
    rb"(RDX[23]\n)?X\n\0\0\0[\x02\x03]": ("an R data file", "Save the table with write.csv"),
    rb"SQLite format 3\0": ("an SQLite file", _LOAD.format("pandas.read_sql")),
    rb"FEA1": ("a Feather file of version 1", _LOAD.format("pandas.read_feather")),
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": ("an OpenDocument file", "Save it as .xlsx or CSV"),
}


def by_start(path: Path, choices: dict[bytes, _Choice]) -> _Choice | None:
    """The choice whose pattern is the first to match the file's first bytes."""
    with path.open("rb") as file:
        start = file.read(512)
    return next((choice for pattern, choice in choices.items() if re.match(pattern, start, re.DOTALL)), None)


def unpacked(path: Path, folder: Path, reading: Reading) -> Path:
    """The file itself, or its content as a file in `folder`."""
    if not by_start(path, _REFUSED) and _is_plain_zip(path):
        path = _from_zip(path, folder, reading)
    if unpack := by_start(path, _PACKED):
        with unpack(path) as packed:
            path = _copied(packed, folder / f"unpacked-{path.stem}")
    if refused := by_start(path, _REFUSED):
        what, advice = refused
        raise SetupError(f"it is {what}, which is not read. {advice}.")
    return path


def _is_plain_zip(path: Path) -> bool:
    """Workbooks and NumPy's archives are zip files too."""
    if not by_start(path, {rb"PK(\x03\x04|\x05\x06)": True}):
        return False
    if not zipfile.is_zipfile(path):
        return path.suffix.lower() == ".zip"
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
    return "[Content_Types].xml" not in names and not (names and all(name.endswith(".npy") for name in names))


def _from_zip(path: Path, folder: Path, reading: Reading) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            names = [member.filename for member in archive.infolist() if not member.is_dir()]
            names = [name for name in names if not _NO_TABLE.fullmatch(PurePosixPath(name).name)]
            if len(names) != 1:
                found = f"several files: {listed(map(quoted, names))}" if names else "no table"
                raise SetupError(f"it is a .zip file with {found}. Unpack it, and give the one that is meant.")
            reading.notes.append(f"The file in {path.name} is {quoted(names[0])}.")
            suffixes = "".join(re.findall(r"\.\w{1,10}", PurePosixPath(names[0]).name)[-2:])
            with archive.open(names[0]) as packed:
                return _copied(packed, folder / f"member{suffixes}")
    except (zipfile.BadZipFile, RuntimeError) as error:  # the second for a password, or an unknown compression
        raise SetupError(f"it is not a readable .zip file ({error}). {_UNPACK}.") from error


def _copied(packed: IO[bytes], copy: Path) -> Path:
    with copy.open("wb") as target:
        while target.write(packed.read(1_000_000)):
            check_limit(target.tell(), "array bytes", "or more unpacked bytes")
    return copy
