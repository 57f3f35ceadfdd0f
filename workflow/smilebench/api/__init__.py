"""What Python programs call: `evaluate`, `load`, `load_dataset`, and the run and models that they give."""
