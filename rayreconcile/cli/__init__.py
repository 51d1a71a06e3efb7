"""The `rayreconcile` command."""
