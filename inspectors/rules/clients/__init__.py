"""Requests to Triton, and the clients that send them."""
