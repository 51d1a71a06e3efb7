"""What does a pod look like? Start at `manifests`."""
