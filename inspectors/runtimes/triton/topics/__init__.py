"""Triton's settings and log lines."""
