"""Watches Kubernetes, calls reconcile functions and applies their actions. Knows nothing of Ray."""
