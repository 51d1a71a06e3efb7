{{- define "rayreconcile.rules" -}}
{{ (.Files.Get "files/role.yaml" | fromYaml).rules | toYaml }}
{{- $scheduler := include "rayreconcile.scheduler" . }}
{{- if eq $scheduler "volcano" }}
- apiGroups: [scheduling.volcano.sh]
  resources: [podgroups]
  verbs: [get, list, watch, create, update, delete]
{{- else if eq $scheduler "scheduler-plugins" }}
- apiGroups: [scheduling.x-k8s.io]
  resources: [podgroups]
  verbs: [get, list, watch, create]
{{- else if eq $scheduler "kubernetes-was" }}
- apiGroups: [scheduling.k8s.io]
  resources: [podgroups, workloads]
  verbs: [get, list, watch, create, update, patch, delete]
{{- if not .Values.singleNamespaceInstall }}
- apiGroups: [scheduling.k8s.io]
  resources: [priorityclasses]
  verbs: [get, list, watch]
{{- end }}
{{- end }}
{{- if and (.Values.webhooks).enabled (include "rayreconcile.gateIsOn" (list . "NodeLabelDelivery")) }}
- apiGroups: [""]
  resources: [nodes]
  verbs: [get]
{{- end }}
{{- end }}

{{/* Takes the root and the name of an alpha gate. Empty unless the values turn it on. */}}
{{- define "rayreconcile.gateIsOn" -}}
{{- $given := dict }}
{{- range (first .).Values.featureGates }}{{ $_ := set $given .name (toString .enabled) }}{{ end }}
{{- if eq (get $given (last .) | default (get $given "AllAlpha")) "true" }}true{{ end }}
{{- end }}

{{/* A role and its binding to the operator's account. Without a namespace they are cluster-wide. */}}
{{- define "rayreconcile.grant" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" .name "labels" (include "rayreconcile.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "rayreconcile.account" .root | quote }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}
