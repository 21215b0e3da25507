"""A model repository and the states of its models."""
