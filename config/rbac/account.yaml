apiVersion: v1
kind: ServiceAccount
metadata:
  name: kuberay-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kuberay-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kuberay-operator}
subjects:
  - {kind: ServiceAccount, name: kuberay-operator}
