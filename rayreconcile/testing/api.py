"""The client behind the `api` fixture, and its errors."""

from rayreconcile.control_plane.api import Api, ApiError, KubectlError, Object

__all__ = ["Api", "ApiError", "KubectlError", "Object"]
