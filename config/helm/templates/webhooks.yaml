{{- if (.Values.webhooks).enabled }}
{{- $name := include "rayreconcile.fullname" . }}
{{- $namespace := .Release.Namespace }}
{{- $labels := include "rayreconcile.labels" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-webhook
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- include "rayreconcile.selector" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook-server, protocol: TCP}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-selfsigned-issuer
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-serving-cert
  namespace: {{ quote $namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  secretName: {{ $name }}-webhook-server-cert
  subject:
    organizations: [kuberay]
  dnsNames:
    - {{ $name }}-webhook.{{ $namespace }}.svc
    - {{ $name }}-webhook.{{ $namespace }}.svc.cluster.local
  issuerRef: {kind: Issuer, name: {{ $name }}-selfsigned-issuer}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ $name }}-validating-webhook-configuration
  labels: {{- $labels | nindent 4 }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $namespace }}/{{ $name }}-serving-cert
webhooks:
  {{- range list "raycluster" "rayjob" "rayservice" "raycronjob" }}
  - name: v{{ . }}.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service: {name: {{ $name }}-webhook, namespace: {{ quote $namespace }}, path: /validate-ray-io-v1-{{ . }}}
    rules:
      - {apiGroups: [ray.io], apiVersions: [v1], resources: [{{ . }}s], operations: [CREATE, UPDATE]}
  {{- end }}
{{- if include "rayreconcile.gateIsOn" (list . "NodeLabelDelivery") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $name }}-mutating-webhook-configuration
  labels: {{- $labels | nindent 4 }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $namespace }}/{{ $name }}-serving-cert
webhooks:
  - name: mpod.kb.io
    admissionReviewVersions: [v1]
    # Our own workers come prepared, and must be replaceable while the webhook is away.
    failurePolicy: Ignore
    sideEffects: None
    objectSelector:
      matchLabels: {ray.io/node-type: worker}
    clientConfig:
      service: {name: {{ $name }}-webhook, namespace: {{ quote $namespace }}, path: /mutate-v1-pod}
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
      service: {name: {{ $name }}-webhook, namespace: {{ quote $namespace }}, path: /mutate-v1-pod-binding}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/binding], operations: [CREATE]}
{{- end }}
{{- end }}
