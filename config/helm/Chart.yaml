# Written by `make generate` from pyproject.toml. Do not edit.
apiVersion: v2
name: rayreconcile
description: A Kubernetes operator for Ray, written as a Python library
type: application
version: 0.2.0
appVersion: 0.2.0
