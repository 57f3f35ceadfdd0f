"""The texts of a built-in dataset as vectors. Encoding takes a minute, so they are kept beside the texts."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from smilebench._errors import Damaged, SetupError, about
from smilebench._files import digest
from smilebench.config.sources import BuiltIn
from smilebench.datasets.catalogue import all_cells
from smilebench.datasets.dataset import Dataset


def encoded(dataset: Dataset, folder: Path, entry: BuiltIn) -> Dataset:
    """`dataset` is the files in `folder` as they were parsed, which gives the labels."""
    kept = folder / f"encoded-{digest([entry.values, entry.encoder])}.npz"
    with suppress(FileNotFoundError, Damaged):
        return Dataset.load(kept)
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        advice = "Install the extra `embeddings`: in smilebench's folder, pip install '.[embeddings]'"
        raise SetupError(f"{entry.title} is text, which needs an encoder ({error}). {advice}") from error
    name, revision = entry.encoder.split("@")
    with about(f"The encoder {name} cannot be loaded", OSError):
        model = SentenceTransformer(name, revision=revision, device="cpu")
    vectors = model.encode([str(row[0]) for row in all_cells(folder, entry)])
    dataset = replace(dataset, features=vectors.astype(float), notes=(f"The texts are encoded by {entry.encoder}.",))
    dataset.save(kept)
    return dataset
