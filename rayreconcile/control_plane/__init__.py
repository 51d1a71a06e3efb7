"""A real API server on this machine, a client for it, and a stand-in node."""
