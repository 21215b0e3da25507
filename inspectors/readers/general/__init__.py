"""Settings, log lines and listings that mean the same for any runtime. Each file exposes one `TOPIC`."""
