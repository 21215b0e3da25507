"""What several rules need to work out about a deployment."""
