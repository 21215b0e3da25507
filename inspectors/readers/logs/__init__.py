"""Reads a log into runs, facts and symptoms."""
