"""The local control plane and node behind `rayreconcile dev`."""
