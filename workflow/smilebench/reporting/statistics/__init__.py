"""The comparisons and their tests."""
