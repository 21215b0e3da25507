"""Read-only calls to running servers."""
