{{- /* For administrators to bind to those who use `rayreconcile run` and `rayreconcile logs`. */}}
{{- if .Values.rbacEnable }}
{{- $role := .Files.Get "files/runner-role.yaml" | fromYaml }}
{{- $namespaces := list "" }}
{{- if .Values.singleNamespaceInstall }}
{{- $namespaces = .Values.crNamespacedRbacEnable | ternary (include "rayreconcile.namespaces" .) "" | splitList "," | compact | uniq }}
{{- end }}
{{- range $namespace := $namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ empty $namespace | ternary "ClusterRole" "Role" }}
metadata:
  name: {{ $role.metadata.name }}
  {{- with $namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "rayreconcile.labels" $ | nindent 4 }}
rules: {{- toYaml $role.rules | nindent 2 }}
{{- end }}
{{- end }}
