"""Render an offline HTML page from templates/. A page extends base.html and imports macros.html."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2

from smilebench._files import write_text
from smilebench.reporting.text import Footnotes

TEMPLATES = Path(__file__).parent / "templates"


def write_page(path: Path, template: Path, **context: Any) -> None:
    """Write what `render` gives to `path`."""
    write_text(path, render(template, **context) + "\n")


def render(template: Path, footnotes: Footnotes | None = None, **context: Any) -> str:
    """The file `template`, which may lie in any folder, filled with `context`. Every value is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a page is rendered once, so folding its constants costs more than it saves
    )
    environment.globals["footnotes"] = footnotes or Footnotes()
    code = (TEMPLATES / "page.js").read_text(encoding="utf-8")  # its hash lets the page run it, and nothing else
    context |= {"script": code, "script_hash": base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}
    return environment.get_template(template.name).render(context)
