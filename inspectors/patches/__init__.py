"""Makes a rule's edits, tries them, and writes them as a diff."""
