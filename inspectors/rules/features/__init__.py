"""Batching, reuse, beams, logits and guided decoding."""
