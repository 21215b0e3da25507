"""This machine's processes, and the servers that they belong to."""
