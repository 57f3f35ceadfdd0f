"""The figure of rows before and after a learned map."""

from collections.abc import Sequence
from itertools import cycle, product

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

from smilebench.reporting.figures.style import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION, fit_label

_LOOKS = list(product("o^sDv", [BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY]))  # a marker and a colour for each class
_LEGEND_ROWS = 15
_FLAT = 1e-12  # of the variance: a component below this is rounding error


def draw_map(before: np.ndarray, after: np.ndarray, labels: np.ndarray, classes: Sequence[str]) -> Figure:
    """Two panels of the same rows, each in its own two leading principal components. `labels` index `classes`."""
    figure, panels = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
    present = np.unique(labels)
    size = np.clip(5000 / len(labels), 2, 25)
    for axes, title, rows in zip(panels, ("Before the map", "After the map"), (before, after), strict=True):
        points = _projected(axes, rows)
        for code, (marker, colour) in zip(present, cycle(_LOOKS)):
            axes.scatter(*points[labels == code].T, s=size, marker=marker, color=colour, alpha=0.7, linewidths=0)
        axes.set_title(title)
    if len(present) <= len(_LOOKS):  # beyond that, classes share a look
        figure.legend(
            panels[0].collections,
            [f" {fit_label(classes[code])}" for code in present],  # matplotlib 3.9 hides a label that starts with _
            loc="outside right center",
            ncols=1 + (len(present) - 1) // _LEGEND_ROWS,
            markerscale=np.sqrt(36 / size),
            frameon=False,
        )
    return figure


def _projected(axes: Axes, rows: np.ndarray) -> np.ndarray:
    """The rows' two coordinates, which the axes are labelled for. Rows on a line are spread by their order."""
    with np.errstate(invalid="ignore"):  # rows that are all equal have no shares
        pca = PCA(min(2, *rows.shape), random_state=0).fit(rows)
    points, shares = pca.transform(rows), np.nan_to_num(pca.explained_variance_ratio_)
    axes.set_xlabel(f"Component 1 ({shares[0]:.0%} of the variance)")
    if len(shares) == 1 or shares[1] < _FLAT:
        axes.set_ylabel("Row (there is no second component)")
        return np.column_stack([points[:, 0], np.arange(len(rows))])
    axes.set_ylabel(f"Component 2 ({shares[1]:.0%})")
    axes.set_aspect("equal", adjustable="datalim")
    return points
