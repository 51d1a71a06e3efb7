"""A Kubernetes operator for Ray, written as a Python library."""
