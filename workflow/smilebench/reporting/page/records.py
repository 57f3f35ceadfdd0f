"""What a run read, and what it was made with."""

import json
from dataclasses import dataclass

from smilebench.reporting.results import Results
from smilebench.reporting.text import DATASET_HEADING, Table, count, entries, sentence, whole

_MOST_CLASSES = 12


@dataclass(frozen=True)
class Records:
    """The sections on data and provenance."""

    data: Table
    provenance: dict[str, Table]  # by heading
    config: str


def records(results: Results) -> Records:
    """All that the page shows of provenance.json."""
    provenance = results.provenance
    run = {
        "Created": provenance.created,
        "Command": provenance.command or "unknown",
        "Commit of the working folder": provenance.commit or "unknown",
        "Commit of smilebench": provenance.smilebench_commit or "unknown",
        "Stamp": provenance.stamp,
        "Version of the pipeline": provenance.pipeline or "not declared",
        **{key.replace("_", " ").capitalize(): value for key, value in provenance.hardware.items()},
    }
    hashes = {
        results.dataset_label[source.name]: source.identity.get("sha256") or source.identity.get("values", "generated")
        for source in provenance.datasets
    }
    methods = []
    for method in provenance.methods:
        settings = json.dumps(method.settings, default=vars, ensure_ascii=False)
        methods.append(entries(results.method_label[method.name], settings, method.version))
    tables = {
        "Run and hardware": _pairs("Item", "Value", run),
        "Data hashes": _pairs(DATASET_HEADING, "SHA-256", hashes),
        "Method settings": Table("", entries("Method", "Settings", "Version"), methods),
        "Package versions": _pairs("Package", "Version", provenance.versions),
    }
    return Records(_data(results), tables, provenance.config_text())


def _pairs(first: str, second: str, values: dict[str, str]) -> Table:
    return Table("", entries(first, second), [entries(key, str(value)) for key, value in values.items()])


def _data(results: Results) -> Table:
    rows = []
    for source in results.provenance.datasets:
        summary = source.summary
        assert summary
        size = f"{count(summary.rows, 'row')}, {count(summary.columns, 'column')}"
        notes = " ".join(map(sentence, [*(f"Warning: {text}" for text in summary.warnings), *summary.notes]))
        rows.append(entries(results.dataset_label[source.name], size, _classes(summary.classes), notes))
    return Table("What was read from each dataset.", entries(DATASET_HEADING, "Size", "Classes (rows)", "Notes"), rows)


def _classes(sizes: dict[str, int]) -> str:
    classes = [f"{label} ({whole(size)})" for label, size in sizes.items()]
    if len(classes) > _MOST_CLASSES:
        n_shown = _MOST_CLASSES - 1
        classes[n_shown:] = [f"and {len(classes) - n_shown} more"]
    return ", ".join(classes)
