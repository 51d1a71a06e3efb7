"""A Kubernetes node that runs each container as a process of this machine."""
