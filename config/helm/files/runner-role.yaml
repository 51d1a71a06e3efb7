# Written by `make generate` from config/rbac/runner-role.yaml. Do not edit.
# What `rayreconcile run` and `rayreconcile logs` need. It is bound to nobody: an administrator gives it to users,
# with a RoleBinding in their namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rayjob-runner-role
rules:
  - {apiGroups: [ray.io], resources: [rayjobs], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [ray.io], resources: [rayclusters], verbs: [get]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list]}
  # Ray's dashboard, and its token.
  - {apiGroups: [""], resources: [pods/proxy], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
  # A submitter's output, and the lines that were kept when a cluster was deleted.
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list]}
  # Only to say what a job waits for.
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [list]}
