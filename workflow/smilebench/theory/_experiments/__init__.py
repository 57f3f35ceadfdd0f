"""One experiment a file. Its `run` takes a dataset, the protocol and the settings, and gives tables as lists of rows.

A result is stored under a hash of its file and of the theory files that it imports, so none of them draws or words.
"""
