"""Keep users' text from running as a formula when a spreadsheet opens our CSV files."""

# The apostrophe is guarded too, which makes the guard reversible.
_GUARDED_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def guard(text: str) -> str:
    return f"'{text}" if text.startswith(_GUARDED_STARTS) else text


def unguard(text: str) -> str:
    return text.removeprefix("'")
