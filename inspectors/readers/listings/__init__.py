"""What people paste about the machine: `nvidia-smi`, package lists, environment reports, `free` and `df`."""
