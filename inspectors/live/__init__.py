"""Readings of running things: GPUs and servers. Every call is read-only and has a deadline."""

DEFAULT_TIMEOUT = 3.0
HUB_TIMEOUT = 30.0
"""The default for one model on the Hub, which can take a request for each of its hundreds of shards."""
INTERVAL = 2.0
"""Seconds between readings."""
