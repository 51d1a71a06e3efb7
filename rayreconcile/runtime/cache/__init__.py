"""Keeps the server's objects in memory, and wakes the passes that read them."""
