"""The page's tables of what happened in a run: failures, warnings, data and provenance."""

import json
from pathlib import Path

from smilebench.reporting.page.cell_sheets import failure_text, remedies
from smilebench.reporting.results import Results
from smilebench.reporting.tables.table import Table, plain
from smilebench.reporting.wording import count, sentence, shorten

_MESSAGE_LENGTH = 1000
_CLASSES_SHOWN = 12


def failures_table(results: Results, page_folder: Path) -> Table:
    failed = results.scores[results.scores["status"] != "ok"]
    rows = []
    for (dataset, method, *_), splits in failed.groupby(["dataset", "method", "status", "reason"], sort=False):
        numbers = "all" if len(splits) == results.n_splits[dataset] else ", ".join(map(str, splits["split"]))
        cause = failure_text(results, next(splits.itertuples()), page_folder, _MESSAGE_LENGTH)
        rows.append([*plain(results.dataset_label[dataset], results.method_label[method], numbers), cause])
    header, remarks = plain("Dataset", "Method", "Splits", "Reason"), remedies(results, set(failed["status"]))
    return Table("Splits without a result, counted from 0.", header, rows, remarks=remarks, prose=True)


def warnings_table(results: Results) -> Table:
    warned = results.scores[results.scores["warnings"] != ""]
    rows = [
        plain(
            results.method_label[method],
            shorten(message, _MESSAGE_LENGTH),
            ", ".join(
                f"{results.dataset_label[dataset]} ({n_splits})"
                for dataset, n_splits in datasets.value_counts(sort=False).items()
            ),
        )
        for (method, message), datasets in warned.groupby(["method", "warnings"], sort=False)["dataset"]
    ]
    header = plain("Method", "Warning", "Datasets (splits)")
    return Table(
        "What the final fits warned of, and the candidates that tuning could not fit.", header, rows, prose=True
    )


def datasets_table(results: Results) -> Table:
    rows = []
    for name, info in results.dataset_info.items():
        summary = info.summary
        assert summary
        classes = [f"{label} ({size:,})" for label, size in summary.classes.items()]
        if len(classes) > _CLASSES_SHOWN:
            classes[_CLASSES_SHOWN - 1 :] = [f"and {len(classes) - _CLASSES_SHOWN + 1} more"]
        remarks = [*(f"Warning: {text}" for text in summary.warnings), *summary.notes]
        shape = f"{count(summary.rows, 'row')}, {count(summary.columns, 'column')}"
        rows.append(plain(results.dataset_label[name], shape, ", ".join(classes), " ".join(map(sentence, remarks))))
    header = plain("Dataset", "Size", "Classes (rows)", "Notes")
    return Table("What was read from each dataset.", header, rows, prose=True)


def provenance_tables(results: Results) -> dict[str, Table]:
    provenance = results.provenance
    run = {
        "Created": provenance.created,
        "Command": provenance.command or "unknown",
        "Commit of the working folder": provenance.commit or "unknown",
        "Commit of smilebench": provenance.smilebench_commit or "unknown",
        "Manifest": provenance.manifest,
        "Evaluation code": provenance.evaluation_code,
        **{key.replace("_", " ").capitalize(): value for key, value in provenance.hardware.items()},
    }
    hashes = [
        (results.dataset_label[name], info.identity.get("sha256") or info.identity.get("values", "generated"))
        for name, info in results.dataset_info.items()
    ]
    methods = [
        (results.method_label[name], json.dumps(vars(info.settings), ensure_ascii=False), info.source)
        for name, info in results.method_info.items()
    ]
    contents = {
        "Run and hardware": (("Item", "Value"), run.items()),
        "Data hashes": (("Dataset", "SHA-256"), hashes),
        "Method settings": (("Method", "Settings", "Code hash"), methods),
        "Package versions": (("Package", "Version"), provenance.versions.items()),
    }
    return {
        title: Table("", plain(*header), [plain(*map(str, row)) for row in rows], prose=True)
        for title, (header, rows) in contents.items()
    }
