apiVersion: v2
name: rayreconcile
description: A Kubernetes operator for Ray that serves KubeRay's API and takes its values
type: application
version: 0.1.0
appVersion: 0.1.0
