"""The machine, its GPUs and their driver."""
