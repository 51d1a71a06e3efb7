"""The rules of a pass, without I/O."""
