"""Tune, fit, predict, score and record. Private to the workflow."""
