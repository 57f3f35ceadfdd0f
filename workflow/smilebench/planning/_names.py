"""Users' names as parts of paths."""

import re

from smilebench._files import digest


def slug(name: str) -> str:
    """A name as one harmless part of a path. Names that must be altered stay distinct."""
    safe = re.sub(r"[^A-Za-z0-9_]", "_", name)[:40]
    return name if safe == name else f"{safe}_{digest(name)[:6]}"
