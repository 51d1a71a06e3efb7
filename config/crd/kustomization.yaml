# Written by `make generate` from api/rayreconcile_api/v1. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ray.io_rayclusters.yaml
- ray.io_rayjobs.yaml
- ray.io_rayservices.yaml
- ray.io_raycronjobs.yaml
