"""A fleet, as Prometheus has recorded it."""
