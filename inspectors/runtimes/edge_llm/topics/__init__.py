"""Edge-LLM's settings and log lines."""
