"""Readers of file formats. They know syntax, and nothing of any runtime."""
