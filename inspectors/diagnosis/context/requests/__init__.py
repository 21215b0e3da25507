"""What a request asked for, and what came back."""
