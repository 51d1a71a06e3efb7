# These deliver node labels under the gate NodeLabelDelivery. Without it they change nothing.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: kuberay-mutating-webhook-configuration
  annotations:
    cert-manager.io/inject-ca-from: NAMESPACE/serving-cert
webhooks:
  - name: mpod.kb.io
    admissionReviewVersions: [v1]
    # Our own workers come prepared, and must be replaceable while the webhook is away.
    failurePolicy: Ignore
    sideEffects: None
    objectSelector:
      matchLabels: {ray.io/node-type: worker}
    clientConfig:
      service: {name: kuberay-webhook-service, namespace: NAMESPACE, path: /mutate-v1-pod}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
  - name: mpodbinding.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    # A Binding has no labels. Without this, every pod's scheduling would wait for the operator.
    matchConditions:
      - {name: named-like-a-worker, expression: "request.name.contains('-worker-')"}
    clientConfig:
      service: {name: kuberay-webhook-service, namespace: NAMESPACE, path: /mutate-v1-pod-binding}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/binding], operations: [CREATE]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kuberay-operator-node-labels
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kuberay-operator-node-labels
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kuberay-operator-node-labels}
subjects:
  - {kind: ServiceAccount, name: kuberay-operator}
