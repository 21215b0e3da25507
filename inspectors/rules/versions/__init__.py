"""Parts from releases that do not go together."""
