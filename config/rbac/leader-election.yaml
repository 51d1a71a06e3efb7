apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kuberay-operator-leader-election
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kuberay-operator-leader-election
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kuberay-operator-leader-election}
subjects:
  - {kind: ServiceAccount, name: kuberay-operator}
