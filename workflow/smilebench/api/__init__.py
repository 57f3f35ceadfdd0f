"""What Python programs call: `evaluate`, `load`, and the run and models that they give."""
