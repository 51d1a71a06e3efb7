# Copies of KubeRay's role work too, without what it is noted to lack.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kuberay-operator
rules:
  - apiGroups: [ray.io]
    resources: [rayclusters, raycronjobs, rayjobs, rayservices]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [ray.io]
    resources: [rayclusters/status, raycronjobs/status, rayjobs/status, rayservices/status]
    verbs: [get, update, patch]
  # Where owner references are policed, this allows blockOwnerDeletion.
  - apiGroups: [ray.io]
    resources: [rayclusters/finalizers, raycronjobs/finalizers, rayjobs/finalizers, rayservices/finalizers]
    verbs: [update]

  - apiGroups: [""]
    resources: [pods, services, persistentvolumeclaims]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]

  # Tokens and certificates are read by name, never listed.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update, delete]

  # The last lines of a job's attempts. KubeRay's role lacks this, and then none are kept.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create]
  # Those lines come from the submitter's log if Ray has lost them. KubeRay's role lacks this too.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]

  # disruption-budget and protect-head. KubeRay's role lacks this, and then the status says so.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]

  # The autoscaler's account. We can grant it only what we hold, hence pods/resize.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, create, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]

  # A sleeping cluster gives its quota back to Kueue. KubeRay's role lacks this, and then it stays held.
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads]
    verbs: [list, watch, patch]

  # --use-kubernetes-proxy
  - apiGroups: [""]
    resources: [services/proxy]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [pods/proxy]
    verbs: [get]

  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [route.openshift.io]
    resources: [routes]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways, httproutes]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get, list, watch, create, update]
  - apiGroups: [cert-manager.io]
    resources: [issuers]
    verbs: [get, list, watch, create]
