"""The KV cache: its size, and the features that build on it."""
