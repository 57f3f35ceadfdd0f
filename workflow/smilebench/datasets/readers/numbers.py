"""Numbers as people write them: with either decimal mark, thousands set off, a currency or a unit."""

import math
import re
from typing import NamedTuple

from smilebench.datasets.readers.table import RawField

MARKS = (".", ",")

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|(?:USD|EUR|GBP|CHF)(?= ))"
_SHORT_CUT = re.compile(r"-?(?:[0-9]{1,20}(\.(?:[0-9]{1,2}|[0-9]{4,}))?)")  # no doubt about the mark
_NUMBER = re.compile(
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
    """A field's value under each decimal mark; NaN where it has none."""

    with_point: float = math.nan
    with_comma: float = math.nan
    unit: str = ""

    @property
    def marks(self) -> str:
        """The decimal marks under which the field is a number."""
        return ("" if math.isnan(self.with_point) else ".") + ("" if math.isnan(self.with_comma) else ",")


def parse_number(field: RawField) -> Number:
    """The number that a field stands for under each decimal mark, and its unit."""
    if isinstance(field, float):
        return Number(field, field)
    if plain := _SHORT_CUT.fullmatch(field):
        value = float(field)
        return Number(value, math.nan if plain[1] else value)
    if field.startswith('="') and field.endswith('"'):  # how exports keep Excel from reformatting a field
        field = field[2:-1]
    if field.startswith("(") and field.endswith(")"):  # an accountant's negative
        field = f"-{field[1:-1]}"
    parts = _NUMBER.fullmatch(field.translate(_TYPOGRAPHY))
    if not parts:
        return Number()
    sign = parts["sign"] + (parts["late_sign"] or "") + parts["trailing_minus"]
    if len(sign) > 1:
        return Number()
    unit = (parts["currency"] or "") + (parts["unit"] or "").strip()
    # Shifting the exponent is exact: 1.1 / 100 is not the float that a workbook stores for 1.1%.
    exponent = int(parts["exponent"] or 0) - 2 * (unit == "%")
    with_point, with_comma = (_float_of(sign, pattern.fullmatch(parts["digits"]), exponent) for pattern in _DIGITS)
    return Number(with_point, with_comma, unit)


def is_number(field: RawField) -> bool:
    """Whether a field is a number under either decimal mark."""
    return bool(parse_number(field).marks)


def _float_of(sign: str, digits: re.Match[str] | None, exponent: int) -> float:
    if not digits:
        return math.nan
    whole = "".join(filter(str.isdigit, digits["whole"]))
    value = float(f"{sign}0{whole}.{digits['fraction'] or 0}e{exponent}")
    return value if math.isfinite(value) else math.nan
