"""What running GPUs and servers say of themselves."""
