"""The `ray.io/v1` API."""
