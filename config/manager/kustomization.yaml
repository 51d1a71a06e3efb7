# Written by `make generate` from pyproject.toml. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- deployment.yaml
- service.yaml
images:
- name: rayreconcile
  newTag: 0.2.0
