"""Download, read, split and preprocess data. Private to the workflow."""
