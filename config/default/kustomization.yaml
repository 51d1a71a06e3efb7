# Names and selectors are KubeRay's, so that applying this replaces its operator in place.
# Deleting this deletes the CRDs, and every Ray resource with them. Delete ../remove instead.
# The CRDs must stay listed here: a tool that prunes would delete them if they left.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: default
resources: [../crd, ../rbac, ../manager]
images:
  - {name: rayreconcile, newName: rayreconcile}
