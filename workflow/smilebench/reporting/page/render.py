"""Render an offline HTML page from templates/. A page extends base.html and imports macros.html."""

import math
from pathlib import Path
from typing import Any

import jinja2

from smilebench._files import write_text
from smilebench.reporting import text

TEMPLATES = Path(__file__).parent / "templates"
_NUMBERS = (
    math.isfinite,
    math.isnan,
    text.mean_and_std,
    text.p_value,
    text.points,
    text.seconds,
    text.signed,
    text.whole,
)
_HELPERS = (*_NUMBERS, text.Text, text.count, text.sentence, text.shorten)


def write_page(path: Path, template: Path, **context: Any) -> None:
    """Render the file `template`, which may lie in any folder. Every value is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update({helper.__name__: helper for helper in _HELPERS}, NA=text.NA, footnotes=text.Footnotes())
    write_text(path, environment.get_template(template.name).render(context) + "\n")
