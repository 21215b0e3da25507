"""Draws results in a terminal. It needs rich, so a command imports it only when it draws."""
