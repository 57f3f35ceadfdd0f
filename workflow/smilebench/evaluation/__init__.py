"""Fit, tune and score one split, in a supervised worker."""
