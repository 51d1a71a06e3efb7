"""For each kind: what to watch, and how to gather its observed state."""
