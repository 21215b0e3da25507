"""Speculative decoding: its methods, its draft models, and what it cannot be combined with."""
