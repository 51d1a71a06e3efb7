"""The types that rayreconcile reads and writes. They need pydantic and nothing else."""
