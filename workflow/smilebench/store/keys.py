"""The keys that stored data, splits and results are found by: hashes of all that decides them, and of nothing else."""

from dataclasses import replace

from smilebench._files import digest, slug
from smilebench.config.settings import RESULT_SETTINGS, Settings
from smilebench.config.sources import Source
from smilebench.metrics import of_maps
from smilebench.store.code import Code


def data_key(source: Source) -> str:
    """The key of a dataset's values."""
    return digest(source.identity.get("values") or source.identity)


def with_files(source: Source, pipeline: Code, metrics: list[str]) -> Source:
    """The source, with the names of its parsed data and its splits in a run's folder."""
    parsed = digest([data_key(source), pipeline.version])
    splits = digest([parsed, source.protocol, pipeline.libraries, of_maps(metrics)])  # those decide its notes
    name = slug(source.name)
    return replace(source, file=f"datasets/{name}-{parsed}.npz", splits_file=f"splits/{name}-{splits}.npz")


def cell_key(source: Source, settings: Settings, code: Code, pipeline: Code) -> str:
    """With a split's number, this finds a result. So the number of random splits is no part of it."""
    has_folds = settings.is_tuned or settings.rule
    n_splits = source.protocol.n_splits if source.protocol.splitting == "folds" else 0
    cv_folds = source.protocol.cv_folds if has_folds else 0
    protocol = replace(settings.protocol_on(source.protocol), n_splits=n_splits, cv_folds=cv_folds)
    deciding = {key: getattr(settings, key) for key in RESULT_SETTINGS}
    return digest([data_key(source), protocol, deciding, code.version, code.libraries, pipeline.version])
