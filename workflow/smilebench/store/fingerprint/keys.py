"""Where results are kept: under a hash of all that decides them, and of nothing else."""

from dataclasses import replace

from smilebench._files import digest, slug
from smilebench.config.methods import RESULT_SETTINGS, Settings
from smilebench.config.sources import Source
from smilebench.store.fingerprint.code import SPLITTING, Code, evaluation_code, package_hash, versions_of


def data_key(source: Source) -> str:
    return digest(source.identity.get("values") or source.identity)


def with_files(source: Source) -> Source:
    splits_key = digest([data_key(source), source.protocol, package_hash(*SPLITTING), versions_of()])
    name = slug(source.name)
    return replace(
        source, file=f"datasets/{name}-{data_key(source)}.npz", splits_file=f"splits/{name}-{splits_key}.npz"
    )


def cell_key(source: Source, settings: Settings, code: Code) -> str:
    """With a split's number, this finds a result. So the number of splits is no part of it."""
    has_folds = settings.is_tuned or settings.rule
    protocol = replace(source.protocol, n_splits=0, cv_folds=source.protocol.cv_folds if has_folds else 0)
    deciding = {key: getattr(settings, key) for key in RESULT_SETTINGS}
    return digest([data_key(source), protocol, deciding, code.source, code.versions, evaluation_code(settings)])
