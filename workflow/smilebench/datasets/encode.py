"""The texts of a built-in dataset as vectors. Encoding takes a minute, so they are kept beside the texts."""

from contextlib import suppress
from pathlib import Path

from smilebench._errors import Damaged, SetupError, about
from smilebench._files import digest
from smilebench.config.sources import BuiltIn
from smilebench.datasets.catalogue import texts_of
from smilebench.datasets.dataset import Dataset


def encoded(dataset: Dataset, folder: Path, entry: BuiltIn) -> Dataset:
    """The vectors of the texts in `folder`, with the labels of `dataset`, which was read from there."""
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
    vectors = model.encode(texts_of(folder, entry)).astype(float)
    dataset = Dataset(vectors, dataset.labels, dataset.classes, notes=(f"The texts are encoded by {entry.encoder}.",))
    dataset.save(kept)
    return dataset
