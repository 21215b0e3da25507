"""What is left when the other rules have run."""
