"""Requests, and what the model answers."""
