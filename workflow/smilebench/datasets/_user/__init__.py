"""Read a user's own table: CSV, TSV, Excel, ARFF or LIBSVM.

A format's module turns the file into a `Table` of raw cells. Everything after that is shared, which is why
a table gives the same dataset in every format. docs/your-data.md states the rules.
"""

from smilebench.datasets._user._read import read_user_file

__all__ = ["read_user_file"]
