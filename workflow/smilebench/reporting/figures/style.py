"""The look of every figure, and how a figure is saved and embedded in a page.

Matplotlib is imported only to draw, since the theory's experiments import this module also when they only measure.
"""

import base64
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smilebench._files import replacing
from smilebench.reporting.text import one_line, shorten

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMN_WIDTH = 3.5  # inches: one column of a two-column paper

# From Okabe and Ito's palette, which stays distinct under the common forms of colour blindness.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
INK, GREY, FAINT = "#1a1a1a", "#666666", "#e2e2e2"

_DPI = 300
_SCREEN_PIXELS_PER_INCH = 160
_STYLE: dict[str, Any] = {
    "font.size": 7,
    "axes.titlesize": 7.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={[BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY]})",
    "grid.color": FAINT,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "figure.figsize": (COLUMN_WIDTH, 2.6),
    "figure.constrained_layout.use": True,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}


@dataclass(frozen=True)
class Image:
    """A saved figure, as the `figure` macro of the page templates takes it."""

    uri: str  # the PNG as a data URI
    width: int  # on screen, in CSS pixels


def save_figure(draw: Callable[[], "Figure"], stem: Path) -> Image:
    """Call `draw` under the shared style, and save its figure as `stem` with .png and with .pdf."""
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # A script that the font lacks shows as boxes; the tables have the name in full.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = draw()
        png, pdf = (stem.with_name(f"{stem.name}.{suffix}") for suffix in ("png", "pdf"))
        with replacing(png) as temporary:
            figure.savefig(temporary, dpi=_DPI)
        figure.set_layout_engine("none")  # the PDF keeps the layout that was just solved
        with replacing(pdf) as temporary:
            figure.savefig(temporary, metadata={"CreationDate": None})
    uri = f"data:image/png;base64,{base64.b64encode(png.read_bytes()).decode()}"
    return Image(uri, round(figure.get_figwidth() * _SCREEN_PIXELS_PER_INCH))


def fit_label(text: str, length: int = 22) -> str:
    """A user's text, shortened, as matplotlib must get it to draw it unchanged and not as mathematics."""
    return shorten(one_line(text), length).replace("$", r"\$")
