{{- if .Values.configuration.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "rayreconcile.fullname" . }}-config
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "rayreconcile.labels" . | fromYaml) (.Values.labels | default dict) | toYaml | nindent 4 }}
data:
  config.yaml: | {{- include "rayreconcile.configuration" . | nindent 4 }}
{{- end }}
