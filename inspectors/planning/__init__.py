"""Answers `kv`, `shard` and `plan`."""
