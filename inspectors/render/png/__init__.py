"""The picture of a Report."""
