"""Running text whose words may carry footnotes, links or bold type."""

from collections.abc import Iterable

from smilebench.reporting.text import Text

Prose = list[Text]
Words = str | Text | Prose


def prose(*parts: Words) -> Prose:
    """The parts one after another, with nothing between them."""
    pieces: Prose = []
    for part in parts:
        if isinstance(part, list):
            pieces += part
        elif part:
            pieces.append(Text(part) if isinstance(part, str) else part)
    return pieces


def joined(separator: str, parts: Iterable[Words]) -> Prose:
    """The parts that are not empty, with `separator` between them."""
    pieces: Prose = []
    for part in filter(None, parts):
        pieces += prose(separator if pieces else "", part)
    return pieces


def sentences(*parts: Words) -> Prose:
    """One paragraph, of the sentences that are not empty."""
    return joined(" ", parts)


def listed(parts: Iterable[Words]) -> Prose:
    """Such as "a, b and c"."""
    items = list(parts)
    return joined(" and ", [joined(", ", items[:-1]), *items[-1:]])


def plain(words: Words) -> str:
    """The words alone, without footnotes and links."""
    return "".join(piece.text for piece in prose(words))
