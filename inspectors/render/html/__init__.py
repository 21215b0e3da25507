"""Markup for the pages and for the HTML export."""
