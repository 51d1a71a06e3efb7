"""Kubernetes and Ray in memory, as far as reconcilers can tell. Shared scenarios hold it to the real ones."""
