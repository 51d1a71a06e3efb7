"""Assertions about things that take time."""

from rayreconcile.control_plane.waiting import consistently, eventually

__all__ = ["consistently", "eventually"]
