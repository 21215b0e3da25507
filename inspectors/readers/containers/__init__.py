"""Turns containers into the launches of whichever runtime they start."""
