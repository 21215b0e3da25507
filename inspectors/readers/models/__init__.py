"""Reads a model's own files, and knows the well-known models."""
