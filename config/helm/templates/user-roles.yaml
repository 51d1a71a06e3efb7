{{- /* For administrators to bind to their users. */}}
{{- if and .Values.rbacEnable (not .Values.singleNamespaceInstall) }}
{{- $audiences := dict "viewer" "get, list, watch" "editor" "get, list, watch, create, update, patch, delete" }}
{{- range $kind := list "rayjob" "rayservice" "raycronjob" }}
{{- range $audience, $verbs := $audiences }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $kind }}-{{ $audience }}-role
  labels: {{- include "rayreconcile.labels" $ | nindent 4 }}
rules:
  - {apiGroups: [ray.io], resources: [{{ $kind }}s], verbs: [{{ $verbs }}]}
  - {apiGroups: [ray.io], resources: [{{ $kind }}s/status], verbs: [get]}
{{- end }}
{{- end }}
{{- end }}
