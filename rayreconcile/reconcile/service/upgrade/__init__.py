"""How do requests move to a new cluster? In one `switch`, or `incremental` steps."""
