"""The records that every other layer shares."""
