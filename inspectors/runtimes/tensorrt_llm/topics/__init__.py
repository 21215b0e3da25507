"""TensorRT-LLM's settings and log lines."""
