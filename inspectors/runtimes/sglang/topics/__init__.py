"""SGLang's settings and log lines."""
