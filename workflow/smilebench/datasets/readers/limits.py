"""The largest table that is read. Each limit is checked before the memory that it guards is taken."""

from smilebench._errors import SetupError

MAX_FILE_BYTES = 500_000_000  # also once unpacked
MAX_LINES = 3_000_000  # blank ones included
MAX_ROWS = 1_000_000
MAX_FEATURES = 10_000  # in the file, and again after one-hot coding
MAX_CATEGORIES = 1_000
MAX_CLASSES = 1_000
MAX_FILE_CELLS = 20_000_000
MAX_CODED_CELLS = 50_000_000
_OTHER_ROWS = 1_000  # titles, headers and footers, which are not yet told from data while a file is read


def check(count: int, limit: int, what: str, advice: str = "Use a sample of the rows.") -> None:
    if count > limit:
        raise SetupError(f"{count:,} {what} exceed the limit of {limit:,}. {advice}")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large already, going by the part read so far."""
    check(columns - 1, MAX_FEATURES, "columns besides the label", "Use fewer columns.")
    if rows > MAX_ROWS + _OTHER_ROWS:
        check(rows, MAX_ROWS, "or more rows")
    check(rows * columns, MAX_FILE_CELLS, "or more cells (rows times columns)")
