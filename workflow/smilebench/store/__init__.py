"""What is kept on disk and how it is found: versions, keys, records and runs."""
