{{- define "rayreconcile.name" -}}
{{ .Values.nameOverride | default .Chart.Name | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "rayreconcile.fullname" -}}
{{- $name := include "rayreconcile.name" . }}
{{- $qualified := contains $name .Release.Name | ternary .Release.Name (print .Release.Name "-" $name) }}
{{- .Values.fullnameOverride | default $qualified | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "rayreconcile.account" -}}
{{- $account := .Values.serviceAccount }}
{{- $account.name | default (ternary (include "rayreconcile.fullname" .) "default" $account.create) }}
{{- end }}

{{- define "rayreconcile.selector" -}}
app.kubernetes.io/name: {{ include "rayreconcile.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "rayreconcile.labels" -}}
{{ include "rayreconcile.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version | replace "+" "_" }}
{{- end }}
