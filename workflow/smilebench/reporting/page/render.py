"""Render an offline HTML page from templates/. A page extends base.html and imports macros.html."""

import math
from pathlib import Path
from typing import Any

import jinja2

from smilebench._files import write_text
from smilebench.reporting import text

TEMPLATES = Path(__file__).parent / "templates"


def write_page(path: Path, template: Path, **context: Any) -> None:
    write_text(path, render(template, **context) + "\n")


def render(template: Path, footnotes: text.Footnotes | None = None, **context: Any) -> str:
    return load_template(template, footnotes).render(context)


def load_template(template: Path, footnotes: text.Footnotes | None = None) -> jinja2.Template:
    """The file `template`, which may lie in any folder. Every value is escaped.

    A template may use all that `reporting.text` has, `math`, and the page's `footnotes`.
    """
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a page is rendered once, so folding its constants costs more than it saves
    )
    environment.globals.update(vars(text), math=math, footnotes=footnotes or text.Footnotes())
    return environment.get_template(template.name)
