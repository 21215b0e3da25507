"""The machine, its driver and the container."""
