"""What is kept on disk and how it is found: keys, records, and runs of every released format."""
