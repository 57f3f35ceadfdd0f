"""What the rules run, one module per kind of job, so that each loads only the libraries it needs. Private."""
