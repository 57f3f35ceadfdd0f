"""Numbers as people write them."""

import math
import re
from typing import NamedTuple

from smilebench.datasets.readers.table import Cell

MARKS = (".", ",")

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|(?:USD|EUR|GBP|CHF)(?= ))"
_SHORT_CUT = re.compile(r"-?(?:[0-9]{1,20}(\.(?:[0-9]{1,2}|[0-9]{4,}))?)")  # no doubt about the mark
_PARTS = re.compile(
    rf"'?(?P<sign>[-+]?)(?:(?P<currency>{_CURRENCY}) ?(?P<late_sign>-?))?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?:[eE](?P<exponent>[-+]?[0-9]{1,4}))?"
    rf"(?P<trailing_minus>-?)(?P<unit> ?(?:%|{_CURRENCY}|°[CF]?)| (?:[^\W\d_]|/){{1,5}})?"
)
_TYPOGRAPHY = str.maketrans("−–’", "--'")


def _digits_pattern(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{other}' ])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if other == "," else ""
    return re.compile(rf"(?P<whole>\d*|{thousands}{lakhs})(?:[{mark}](?P<fraction>\d*))?")


_DIGITS = (_digits_pattern(".", ","), _digits_pattern(",", "."))


class Number(NamedTuple):
    """A cell's value under each decimal mark; NaN where it has none."""

    with_point: float = math.nan
    with_comma: float = math.nan
    unit: str = ""

    @property
    def marks(self) -> str:
        """The decimal marks under which the cell is a number."""
        return ("" if math.isnan(self.with_point) else ".") + ("" if math.isnan(self.with_comma) else ",")


def parse(cell: Cell) -> Number:
    if isinstance(cell, float):
        return Number(cell, cell)
    if plain := _SHORT_CUT.fullmatch(cell):
        value = float(cell)
        return Number(value, math.nan if plain[1] else value)
    if cell.startswith('="') and cell.endswith('"'):  # how exports keep Excel from reformatting a cell
        cell = cell[2:-1]
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's negative
        cell = f"-{cell[1:-1]}"
    parts = _PARTS.fullmatch(cell.translate(_TYPOGRAPHY))
    if not parts:
        return Number()
    sign = parts["sign"] + (parts["late_sign"] or "") + parts["trailing_minus"]
    if len(sign) > 1:
        return Number()
    unit = (parts["currency"] or "") + (parts["unit"] or "").strip()
    # Shifting the exponent is exact: 1.1 / 100 is not the float that a workbook stores for 1.1%.
    exponent = int(parts["exponent"] or 0) - 2 * (unit == "%")
    with_point, with_comma = (_value(sign, pattern.fullmatch(parts["digits"]), exponent) for pattern in _DIGITS)
    return Number(with_point, with_comma, unit)


def is_number(cell: Cell) -> bool:
    return bool(parse(cell).marks)


def _value(sign: str, digits: re.Match[str] | None, exponent: int) -> float:
    if not digits:
        return math.nan
    whole = "".join(filter(str.isdigit, digits["whole"]))
    value = float(f"{sign}0{whole}.{digits['fraction'] or 0}e{exponent}")
    return value if math.isfinite(value) else math.nan
