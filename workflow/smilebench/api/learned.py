"""What a model learned: its map as a matrix, and each column's weight in it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from smilebench._errors import SetupError
from smilebench.datasets.preprocess import Preprocessor, Step
from smilebench.evaluation.model import Model

_BATCH_ROWS = 500
_TOLERANCE = 1e-5  # of the largest mapped value: room for a method that works in single precision


class Affine(NamedTuple):
    """The map `rows @ matrix + offset`."""

    matrix: np.ndarray
    offset: np.ndarray


def as_affine(function: Callable[[np.ndarray], np.ndarray], rows: np.ndarray) -> Affine | None:
    """The affine map that a function is, found by a step along each column and checked on `rows`; or None.

    `components_` does not tell: Nystroem has them, a Pipeline has none, and PCA's leave out its whitening.
    """
    centre, spans = rows.mean(axis=0), np.ptp(rows, axis=0)
    steps = np.where(spans > 0, spans, 1 + np.abs(centre))  # on the data's own scale, where rounding is least
    origin = function(centre[None])[0]
    slopes = []
    for start in range(0, len(centre), _BATCH_ROWS):
        directions = np.eye(min(_BATCH_ROWS, len(centre) - start), len(centre), start)
        slopes.append(function(centre + directions * steps) - origin)
    matrix = np.vstack(slopes) / steps[:, None]
    affine = Affine(matrix, origin - centre @ matrix)
    checked = rows[:: 1 + len(rows) // _BATCH_ROWS]
    mapped = function(checked)
    error = np.abs(checked @ matrix + affine.offset - mapped).max()
    return affine if error <= _TOLERANCE * np.abs(mapped).max() else None


def is_linear(model: Model) -> bool:
    """Whether a method's map of preprocessed rows is a matrix, with or without an offset."""
    return as_affine(model.embed, model.training.X) is not None


def own_map(model: Model) -> Affine:
    """The method's map of preprocessed rows."""
    return _after(model, [], model.training.X)


def whole_map(model: Model, preprocessor: Preprocessor) -> Affine:
    """The map of raw rows, with the preprocessing folded in."""
    require_map(model)
    if "unit_norm" in preprocessor.steps:
        raise SetupError(
            "The preprocessing is not affine, since `unit_norm` divides each row by its own length. "
            "Run with `unit_scale` in its place, or use `transform`."
        )
    if preprocessor.text_columns:
        raise SetupError("The dataset has text columns, and no matrix can code text. Use `transform`.")
    return _after(model, [preprocessor.transform], preprocessor.coded_training_rows())


def column_weights(model: Model, preprocessor: Preprocessor) -> np.ndarray:
    """For each raw column, the variance that it alone gives the mapped training rows, as a share of the sum."""
    rows = preprocessor.coded_training_rows()
    named_steps = zip(preprocessor.steps, preprocessor.steps_, strict=True)
    steps = [step for name, step in named_steps if name != "unit_norm"]  # which scales a row's columns all alike
    variances = rows.var(axis=0) * np.square(_after(model, steps, rows).matrix).sum(axis=1)
    weights = np.bincount(preprocessor.raw_columns(), variances)
    return weights / (weights.sum() or 1)


def _after(model: Model, steps: Sequence[Step], rows: np.ndarray) -> Affine:
    """The method's map after these steps, which take such `rows`."""

    def mapped(rows: np.ndarray) -> np.ndarray:
        for step in steps:
            rows = step(rows)
        return model.embed(rows)

    require_map(model)
    if affine := as_affine(mapped, rows):
        return affine
    raise SetupError(f"The map of {_name(model)} is not linear, so no matrix describes it. Use `transform`.")


def require_map(model: Model) -> None:
    """Refuse a method that does not map rows."""
    if not model.has_map:
        raise SetupError(f"{_name(model)} has no `transform`, so it has no learned map.")


def _name(model: Model) -> str:
    return type(model.estimator).__name__
