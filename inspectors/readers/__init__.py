"""Turns text into facts."""
