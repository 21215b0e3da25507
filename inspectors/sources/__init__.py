"""Where input comes from: paths, pipes, containers, processes, the Hub and snapshots."""
