"""FastDeploy's settings and log lines."""
