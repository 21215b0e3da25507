"""Who may visit, and what each visitor has open."""
