# Names and selectors are KubeRay's, so that applying this replaces its operator in place.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: default
resources: [../crd, ../rbac, ../manager]
images:
  - {name: rayreconcile, newTag: 0.1.0}
