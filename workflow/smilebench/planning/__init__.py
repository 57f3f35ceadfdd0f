"""From a config to the manifest of a run: what to fit, and under which fingerprint. Private."""
