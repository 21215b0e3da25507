"""The log messages that several rules read."""
