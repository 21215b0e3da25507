"""Decides what an export may keep of a text, and puts placeholders in the place of all else."""
