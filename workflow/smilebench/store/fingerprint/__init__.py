"""Find and hash the code behind a result."""
