"""Help for tests, ours and yours."""
