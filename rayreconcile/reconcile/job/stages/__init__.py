"""What happens in each `jobDeploymentStatus`, and to a job that is deleted or managed elsewhere."""
