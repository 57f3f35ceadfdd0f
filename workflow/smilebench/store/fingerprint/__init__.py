"""What a stored result is known by: its code, its libraries and its key."""
