"""Resolve a dataset's name to where it comes from and what it is known by. Nothing is downloaded or parsed."""

import functools
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import PROJECT, RAW_DATA, file_sha256, read_json, read_yaml
from smilebench.config.model import Config, shown
from smilebench.config.protocol import Protocol

READER_VERSION = 2  # raised when the same file and options give other values, which refits every user's file

_BYTES_PER_ROW = 100
_SMALL_ROWS = 10_000
_GIVING_A_SPLIT = {"test", "test_label", "test_features", "split_column"}
_WITH_OPENML = {"openml", "label", "drop", "keep", "categorical", "missing", "group", "split_column"}
_ONE_SPLIT = (
    "The split is given. One split shows how the methods fare on these test rows; "
    "it cannot show how much that varies, nor whether a difference is more than noise."
)


@dataclass(frozen=True)
class BuiltIn:
    """An entry of data/datasets.yaml, which describes the fields."""

    title: str
    credit: str
    rows: int
    notes: list[str] = field(default_factory=list)
    published: bool = False
    same_cases_as: str | None = None
    signal_in_length: bool = False
    generator: str | None = None
    encoder: str = ""
    file: str = ""
    sha256: str = ""
    values: str = ""
    addresses: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    complete_rows: bool = False
    integer_codes: bool = False
    side_by_side: bool = False
    parts: list[dict[str, Any]] = field(default_factory=list)

    @property
    def files(self) -> list["BuiltIn"]:
        """An entry for each of the dataset's files, in the order of their rows."""
        return [replace(self, parts=[], **part) for part in self.parts] or [self]


@dataclass(frozen=True)
class Summary:
    """What reading and splitting found."""

    rows: int
    columns: int
    classes: dict[str, int]  # sizes by name, in the order of the codes
    notes: list[str]
    warnings: list[str]
    class_values: list[Any] = field(default_factory=list)  # from Python, classes need not be text
    is_wide: bool = False  # which of a method's two spaces was searched
    fingerprint: str = ""  # equal for datasets with the same rows
    training_rows: int = 0  # of the split that has most; 0 if that is not known

    @property
    def shape(self) -> tuple[int, int, list[int]]:
        return self.rows, self.columns, list(self.classes.values())


@dataclass(frozen=True)
class Source:
    """A dataset of a run: where it comes from, what it is known by, and the Protocol that splits it."""

    name: str
    label: str  # for display
    published: bool  # one of the paper's 12, so `name` is a row of the published table
    identity: dict[str, Any]  # all that decides its values
    notes: list[str]  # footnotes
    protocol: Protocol  # the run's, but for its own preprocessing or a given split
    kind: str = ""  # download, generated, file, openml, arrays, or stored: the parsed data of a run
    options: dict[str, Any] = field(default_factory=dict)  # the arguments of a file's reader, or the `built_in` name
    summary: Summary | None = None
    file: str = ""  # the parsed data and its splits, relative to the run's folder
    splits_file: str = ""

    @property
    def has_given_split(self) -> bool:
        return bool(self.options.keys() & _GIVING_A_SPLIT)

    @property
    def rough_rows(self) -> int:
        """Without reading the data."""
        if self.kind == "file":
            return 1 + Path(self.options["path"]).expanduser().stat().st_size // _BYTES_PER_ROW
        if self.kind == "openml":
            return self.identity.get("rows", 1)
        return self.summary.rows if self.summary else self.built_in.rows

    @property
    def is_small(self) -> bool:
        return self.rough_rows <= _SMALL_ROWS

    @property
    def built_in(self) -> BuiltIn:
        return built_in_datasets()[self.options["built_in"]]


@functools.cache
def built_in_datasets() -> dict[str, BuiltIn]:
    """data/datasets.yaml, by name."""
    return {name: BuiltIn(**entry) for name, entry in read_yaml(PROJECT / "data" / "datasets.yaml").items()}


def resolve_source(name: str, config: Config, in_memory: bool = False) -> Source:
    """The Source that a name stands for in this config. For data `in_memory`, the caller adds the identity."""
    options = dict(config.dataset_definitions.get(name, {} if in_memory else {"extends": name}))
    title, notes = options.pop("title", None), options.pop("notes", [])
    steps = tuple(options.pop("preprocessing", config.protocol.preprocessing))
    protocol = replace(config.protocol, preprocessing=steps)
    if in_memory:
        source = _users_source(name, options, protocol, "arrays")
    elif options.keys() == {"extends"}:
        source = _built_in_source(name, options["extends"], protocol, config)
    elif "openml" in options:
        source = _users_source(name, options, protocol, "openml")
        source = replace(source, identity=openml_identity(name, options))
    elif "path" in options and "extends" not in options:
        source = _users_source(name, options, protocol, "file")
    else:
        raise SetupError(f"Dataset {name!r} needs a `path` or `openml`; or `extends`, with no options for reading.")
    if protocol != config.protocol:
        notes = [*notes, f"Its preprocessing is {shown(steps)}."]
    return replace(source, label=title or source.label, notes=[*source.notes, *notes])


def file_identity(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """What a user's file is known by: its bytes and its options, wherever it lies."""
    identity = {key: sorted(value) if isinstance(value, list) else value for key, value in options.items()}
    for key in options.keys() & {"path", "test"}:
        path = Path(options[key]).expanduser()
        if not path.is_file():
            raise SetupError(f"Dataset {name!r}: there is no file {path}.")
        identity[key] = file_sha256(path)
    path = Path(options["path"].lower())
    is_packed = path.suffix in (".gz", ".bz2", ".xz")
    suffix = "".join(path.suffixes[-2:]) if is_packed else path.suffix
    identity["sha256"] = identity.pop("path")
    return identity | {"suffix": suffix, "reader": READER_VERSION}


def openml_pin(number: int) -> Path:
    """The file that says which values an OpenML dataset had when it was first fetched."""
    return RAW_DATA / f"openml_{number}" / "values.json"


def openml_identity(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """Its options and its values. Until it is fetched, the values are not known."""
    if others := options.keys() - _WITH_OPENML:
        raise SetupError(f"Dataset {name!r}: `{min(others)}` does not go with `openml`.")
    identity = {key: sorted(value) if isinstance(value, list) else value for key, value in options.items()}
    pin = openml_pin(options["openml"])
    return identity | (read_json(pin) if pin.exists() else {}) | {"reader": READER_VERSION}


def _built_in_source(name: str, original: str, protocol: Protocol, config: Config) -> Source:
    entry = built_in_datasets().get(original)
    if entry is None:
        known = {*built_in_datasets(), *config.dataset_definitions} - {name}
        raise SetupError(f"Unknown dataset {original!r}. {suggest(original, known)}")
    label, options = entry.title if name == original else name, {"built_in": original}
    if entry.generator:
        identity = {"generator": entry.generator, "reader": READER_VERSION}
        return Source(name, label, False, identity, entry.notes, protocol, "generated", options)
    identity = {"sha256": entry.sha256, "values": entry.values}
    if entry.encoder:  # the vectors round otherwise on another machine
        identity = {"texts": entry.values, "encoder": entry.encoder}
    published = entry.published and name == original
    return Source(name, label, published, identity, entry.notes, protocol, "download", options)


def _users_source(name: str, options: dict[str, Any], protocol: Protocol, kind: str) -> Source:
    notes = []
    if "group" in options:
        notes.append(f"Rows that share a value of {options['group']} stay on one side of every split and fold.")
    if options.keys() & _GIVING_A_SPLIT:
        notes.append(_ONE_SPLIT)
        protocol = replace(protocol, n_splits=1, splitting="random" if protocol.predicts else "classes")
    identity = file_identity(name, options) if kind == "file" else {}
    return Source(name, name, False, identity, notes, protocol, kind, options)
