"""The look of every figure, and how a figure is saved and embedded in a page.

Matplotlib is imported only to draw, since the theory's experiments import this module also when they only measure.
"""

import base64
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smilebench._files import replacing
from smilebench.reporting.text import one_line, shorten

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMN_WIDTH = 3.5  # inches: one column of a two-column paper
LINE_HEIGHT = 0.11  # inches, in a key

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


@contextmanager
def styled() -> Iterator[None]:
    """The shared style, for a block that draws."""
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # A script that the font lacks shows as boxes; the tables have the name in full.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


def save_figure(draw: Callable[[], "Figure"], stem: Path) -> Image:
    """Call `draw` under the shared style, and save its figure as `stem` with .png and with .pdf."""
    with styled():
        figure = draw()
        png, pdf = (stem.with_name(f"{stem.name}.{suffix}") for suffix in ("png", "pdf"))
        with replacing(png) as temporary:
            figure.savefig(temporary, dpi=_DPI)
        figure.set_layout_engine("none")  # the PDF keeps the layout that was just solved
        with replacing(pdf) as temporary:
            figure.savefig(temporary, metadata={"CreationDate": None})
    uri = f"data:image/png;base64,{base64.b64encode(png.read_bytes()).decode()}"
    return Image(uri, round(figure.get_figwidth() * _SCREEN_PIXELS_PER_INCH))


def text_width(texts: Iterable[str]) -> float:
    """Of the longest, in inches."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=_STYLE["font.size"])
    return max((text_to_path.get_text_width_height_descent(text, font, False)[0] for text in texts), default=0) / 72


def wrapped(sentences: Iterable[str]) -> list[str]:
    """As lines that fit one column."""
    return [line for sentence in sentences for line in textwrap.wrap(sentence, 66)]


def write_key(figure: "Figure", lines: list[str]) -> None:
    """Below the plots."""
    figure.supxlabel("\n".join(lines), x=0.02, ha="left", size=6.5, color=GREY)


def row_label(text: str) -> str:
    """A user's text, for a figure that widens to fit it."""
    return fit_label(text, 45)


def fit_label(text: str, length: int = 22) -> str:
    """A user's text, shortened, as matplotlib must get it to draw it unchanged and not as mathematics."""
    return shorten(one_line(text), length).replace("$", r"\$")
