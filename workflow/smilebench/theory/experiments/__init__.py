"""One experiment a file, in two parts.

The first measures: `run` takes `Inputs` and gives lists of rows, which are stored. The second begins at `tables`, and
only reads those rows: it makes the tables, by the names of their CSV files; the `FIGURES`, by the names of their
tables; and the findings, with their verdicts and words.
"""
