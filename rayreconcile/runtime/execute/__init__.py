"""Carries out the effects of a pass on the real API server."""
