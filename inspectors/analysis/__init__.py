"""From sources to readings, to deployments, to the Report."""
