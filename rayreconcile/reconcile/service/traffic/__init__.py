"""How do requests reach a cluster? Through Services, or through a Gateway."""
