"""Methods' names in figures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from smilebench.reporting.figures.style import GREY, literal
from smilebench.reporting.results import Results
from smilebench.reporting.wording import shorten

_LABEL_LENGTH = 22
_POINT_FONT_SIZE = 6.5
_MARKER_RADIUS = 3  # points, like the distances
_DISTANCES = (4, 9, 15, 22, 30, 40, 55)
_DIRECTIONS = [
    (np.cos(angle), np.sin(angle)) for angle in np.radians([0, 180, 90, 270, 35, 325, 145, 215, 65, 295, 115, 245])
]


def fit_label(label: str) -> str:
    return literal(shorten(label, _LABEL_LENGTH))


def method_label(results: Results, method: str) -> str:
    return fit_label(results.method_label[method])


def label_points(axes: Axes, points: np.ndarray, labels: Sequence[str], colours: Sequence[str]) -> None:
    """Put each label in the nearest free place beside its point (n, 2). The layout must be final."""
    to_points = 72 / axes.figure.dpi
    centres = axes.transData.transform(points) * to_points
    frame = Bbox(axes.get_window_extent().get_points() * to_points)
    taken = [Bbox([centre - _MARKER_RADIUS, centre + _MARKER_RADIUS]) for centre in centres]
    # Crowded points choose first, while there is still room near them.
    crowding = (np.linalg.norm(centres[:, None] - centres, axis=2) < 25).sum(axis=1)
    for index in np.argsort(-crowding, kind="stable"):
        centre = centres[index]
        text = axes.text(0, 0, labels[index], size=_POINT_FONT_SIZE, color=colours[index], ha="center", va="center")
        half = np.array(text.get_window_extent().size) * to_points / 2 + 0.5
        box, distance = _free_place(centre, half, frame, taken)
        taken.append(box)
        to_data = axes.transData.inverted()
        text.set(position=to_data.transform(box.get_points().mean(axis=0) / to_points))
        if distance > _DISTANCES[0]:
            line = np.array([centre, np.clip(centre, box.p0, box.p1)])
            axes.plot(*to_data.transform(line / to_points).T, color=GREY, lw=0.4, zorder=1, scalex=False, scaley=False)
            taken += [Bbox([step - 0.5, step + 0.5]) for step in np.linspace(line[0], line[1], distance // 3)[1:]]


def _free_place(centre: np.ndarray, half: np.ndarray, frame: Bbox, taken: list[Bbox]) -> tuple[Bbox, int]:
    """The nearest box of size 2 * `half` that covers nothing, or else the one that covers least."""
    places = []
    for distance in _DISTANCES:
        for direction in np.array(_DIRECTIONS):
            middle = centre + distance * direction + half * np.clip(2 * direction, -1, 1)
            box = Bbox([middle - half, middle + half])
            outside = not (frame.contains(*box.p0) and frame.contains(*box.p1))
            clashes = box.count_overlaps(taken) + len(taken) * outside
            if not clashes:
                return box, distance
            places.append((clashes, box, distance))
    return min(places, key=lambda place: place[0])[1:]
