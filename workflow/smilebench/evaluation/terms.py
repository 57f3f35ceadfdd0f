"""Parameters speak of the user's labels and columns, while an estimator sees class codes and preprocessed rows."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from smilebench._errors import SetupError
from smilebench.config.values import spelled

_KEYED_BY_LABEL = ("class_weight", "class_weights", "sampling_strategy")  # the last two: CatBoost, imbalanced-learn
_INNER_GRIDS = ("param_grid", "param_distributions")
# These hand on problems of two classes, whose 0 and 1 are no labels of the user's.
_BINARISING = ("OneVsRestClassifier", "OneVsOneClassifier", "OutputCodeClassifier")
_LABELS_SHOWN = 12


@dataclass(frozen=True)
class Labels:
    """The dataset's labels, and the codes by which one fit knows them."""

    names: tuple[str, ...]
    present: list[int]  # places in `names`. The fit's code of a class is its place in this list

    def coded_params(self, estimator: Any) -> dict[str, Any]:
        """Those of the estimator's parameters that name labels, at any depth, with the codes in their place."""
        coded: dict[str, Any] = {}
        for name, value, (*outer, owner) in _parameters(estimator):
            own_name = name.rpartition("__")[2]
            if any(_is_a(each, _BINARISING) for each in outer):
                continue
            if own_name in _KEYED_BY_LABEL and isinstance(value, dict):
                coded[name] = self._with_coded_keys(name, value)
            elif own_name in _INNER_GRIDS:
                coded[name] = self._coded_grid(value)
            elif value is not None and _is_a_label(own_name, owner):
                coded[name] = self._code(name, value)
        return coded

    def _with_coded_keys(self, name: str, by_label: dict[Any, Any]) -> dict[int, Any]:
        """As in scikit-learn, a key that is no label is refused unless every class has its value."""
        by_place = {self._place(label): value for label, value in by_label.items()}
        if None in by_place and len(by_place) <= len(self.names):
            raise self._refusal(name, next(label for label in by_label if self._place(label) is None))
        return {code: by_place[place] for code, place in enumerate(self.present) if place in by_place}

    def _coded_grid(self, value: Any, name: str = "") -> Any:
        """Of a search inside the estimator: a list of grids, a grid, or the candidates of the parameter `name`."""
        if type(value) in (list, tuple):
            return type(value)(self._coded_grid(item, name) for item in value)
        if isinstance(value, dict) and not name:
            return {key: self._coded_grid(candidates, key) for key, candidates in value.items()}
        if isinstance(value, dict) and name.endswith(_KEYED_BY_LABEL):
            return self._with_coded_keys(name, value)
        is_estimator = hasattr(value, "get_params") and not isinstance(value, type)
        coded = self.coded_params(value) if is_estimator else {}
        return clone(value).set_params(**coded) if coded else value

    def _code(self, name: str, label: Any) -> int:
        place = self._place(label)
        if place is None:
            raise self._refusal(name, label)
        if place not in self.present:
            raise ValueError(f"{name} is {label!r}, a class that these training rows lack.")
        return self.present.index(place)

    def _place(self, label: Any) -> int | None:
        """A config cannot tell 1 from "1", so a label counts in any spelling."""
        if str(label) in self.names:
            return self.names.index(str(label))
        values = list(map(spelled, self.names))
        return values.index(spelled(str(label))) if spelled(str(label)) in values else None

    def _refusal(self, name: str, label: Any) -> SetupError:
        shown = ", ".join(map(repr, self.names[:_LABELS_SHOWN])) + (", ..." if len(self.names) > _LABELS_SHOWN else "")
        return SetupError(f"{name} names {label!r}, which is no label of this dataset. Its labels are {shown}.")


def require_columns_in_place(estimator: Any, origins: np.ndarray) -> None:
    """Refuse a ColumnTransformer whose positions would pick other columns than in the user's table; see Task."""
    if np.array_equal(origins, np.arange(len(origins))):
        return
    for name, value, owners in _parameters(estimator):
        if name.rpartition("__")[2] == "transformers" and _is_a(owners[-1], ["ColumnTransformer"]):
            for _, _, columns in value:
                if _picks_others(columns, origins):
                    raise SetupError(
                        f"Its ColumnTransformer picks the columns {columns}, but one-hot coding, pca or noise has put "
                        "others there. Choose columns with the dataset's `drop`, or code the table yourself first."
                    )


def _picks_others(columns: Any, origins: np.ndarray) -> bool:
    with suppress(IndexError, TypeError):  # names, which fail by themselves; or places that only the coded rows have
        picked = np.unique(np.arange(len(origins))[columns])
        meant = np.arange(origins.max() + 1)[columns] if origins.max() >= 0 else []
        is_as_meant = np.array_equal(picked, np.flatnonzero(np.isin(origins, meant)))
        return not (is_as_meant or len(picked) == len(origins))
    return False


def _parameters(estimator: Any) -> Iterator[tuple[str, Any, list[Any]]]:
    """Each parameter's name and value, and the estimators that it lies in, from the outermost."""
    params = estimator.get_params()
    for name, value in params.items():
        parts = name.split("__")
        yield name, value, [estimator, *(params.get("__".join(parts[:end])) for end in range(1, len(parts)))]


def _is_a_label(name: str, owner: Any) -> bool:
    if name == "constant":
        return _is_a(owner, ["DummyClassifier"]) and owner.strategy == "constant"
    return name == "pos_label" and _is_a(owner, ["FixedThresholdClassifier"])


def _is_a(estimator: Any, names: Collection[str]) -> bool:
    """By name, since importing these classes would slow every job."""
    return any(kind.__name__ in names for kind in type(estimator).__mro__)
