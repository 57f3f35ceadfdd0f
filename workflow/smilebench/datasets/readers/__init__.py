"""Read a user's own table. docs/your-data.md states the rules.

A format's module turns a file or a frame into a `RawTable` of raw fields. Everything after that is shared, which is why
a table gives the same dataset in every format. Slow libraries are imported where they are used.
"""
