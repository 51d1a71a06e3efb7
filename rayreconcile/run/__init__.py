"""The commands for those who run jobs: `run` and `logs`. They need only a kubeconfig."""
