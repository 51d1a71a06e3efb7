apiVersion: v1
kind: Service
metadata:
  name: {{ include "rayreconcile.fullname" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "rayreconcile.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "rayreconcile.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http, protocol: TCP}
{{- $monitor := .Values.metrics.serviceMonitor }}
{{- if $monitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "rayreconcile.fullname" . | quote }}
  namespace: {{ $monitor.namespace | default .Release.Namespace | quote }}
  labels: {{- $monitor.additionalLabels | default dict | toYaml | nindent 4 }}
spec:
  namespaceSelector:
    matchNames: [{{ quote .Release.Namespace }}]
  selector:
    matchLabels: {{- include "rayreconcile.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ $monitor.interval }}
      honorLabels: {{ $monitor.honorLabels }}
{{- end }}
