"""Where a GPU's memory went, and what would free it."""
