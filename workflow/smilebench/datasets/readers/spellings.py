"""Values that differ only in case or closing punctuation: one value, as `yes` and `Yes`, or two, as `a` and `A`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set

_SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí"}
_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_ALLELES = re.compile(r"(?:(.)\1+)+")  # the letters of AA, Aa or AaBb
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0")
_LONG_WORD = 5  # letters; from here on, a capital within it is taken for a name's, as in McDonald


def by_stem(names: Iterable[str]) -> dict[str, list[str]]:
    """The names that share each stem, in the order given."""
    found = defaultdict(list)
    for name in names:
        found[stem(name)].append(name)
    return dict(found)


def stem(name: str) -> str:
    """What is left of a name without its letter case and its closing punctuation."""
    return _bare(name).lower()


def are_one_value(one: str, other: str, stems: Set[str]) -> bool:
    """Whether two names of one stem clearly mean the same, in a column that has these `stems`."""
    one, other, shared = _bare(one), _bare(other), stem(one)
    if one == other or shared in _SHORT_WORDS or stems in _INITIALS:
        return True
    letters, has_digits = "".join(filter(str.isalpha, shared)), any(map(str.isdigit, shared))
    if _ALLELES.fullmatch(letters):
        return False
    if len(letters) <= 2:  # s1 is S1, but Co is not CO
        return has_digits and shared in (one, other)
    usual = [name in (name.lower(), name.upper(), name.title(), name.capitalize()) for name in (one, other)]
    is_word = len(letters) >= _LONG_WORD and not has_digits
    return any(usual) if is_word else all(usual)


def _bare(name: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(name)
    return whole[1] if whole else name.rstrip(".,;:!") or name
