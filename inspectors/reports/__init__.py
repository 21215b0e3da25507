"""Builds a Report from sources, once or for as long as the dashboard runs."""
