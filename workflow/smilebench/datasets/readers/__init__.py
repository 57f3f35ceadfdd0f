"""Read a user's own table. docs/your-data.md states the rules.

A format's module turns the file into a `Table` of raw cells. Everything after that is shared, which is why
a table gives the same dataset in every format. Libraries other than NumPy are imported where they are used.
"""

from smilebench.datasets.readers.encoding import decode
from smilebench.datasets.readers.leaks import leak_warnings
from smilebench.datasets.readers.read import read_user_file

__all__ = ["decode", "leak_warnings", "read_user_file"]
