# Written by `make generate` from api/rayreconcile_api/v1. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
commonAnnotations:
  argocd.argoproj.io/sync-options: Prune=false,Delete=false
  kustomize.toolkit.fluxcd.io/prune: disabled
kind: Kustomization
resources:
- ray.io_rayclusters.yaml
- ray.io_rayjobs.yaml
- ray.io_rayservices.yaml
- ray.io_raycronjobs.yaml
