"""Draws a Report as sentences, charts, Markdown, HTML, PNG and JSON."""
