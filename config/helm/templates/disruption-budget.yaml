{{- if (.Values.podDisruptionBudget).enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "rayreconcile.fullname" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "rayreconcile.labels" . | nindent 4 }}
spec:
  # Neither a single replica nor a broken one holds up a drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "rayreconcile.selector" . | nindent 6 }}
{{- end }}
