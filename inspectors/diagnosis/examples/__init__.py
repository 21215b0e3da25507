"""Builders of the inputs that the rules' examples use."""
