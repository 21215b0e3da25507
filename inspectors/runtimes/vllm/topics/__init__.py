"""vLLM's settings and log lines."""
