{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "rayreconcile.account" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "rayreconcile.labels" . | nindent 4 }}
{{- end }}

{{- if .Values.rbacEnable }}
{{- $name := include "rayreconcile.fullname" . }}
{{- $leases := "- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}" }}
{{- include "rayreconcile.grant" (dict "root" . "name" (print $name "-leader-election") "namespace" .Release.Namespace "rules" $leases) }}

{{- if and (.Values.nodeEventForwarder).enabled (include "rayreconcile.gateIsOn" (list . "RayNodeEventForwarder")) }}
{{- $events := `- {apiGroups: [""], resources: [events], verbs: [get, list, watch]}` }}
{{- range list "default" "kube-system" }}
{{- include "rayreconcile.grant" (dict "root" $ "name" (print $name "-node-event-forwarder") "namespace" . "rules" $events) }}
{{- end }}
{{- end }}

{{- $grant := dict "root" . "name" $name "rules" (include "rayreconcile.rules" .) }}
{{- if not .Values.singleNamespaceInstall }}
{{- include "rayreconcile.grant" $grant }}
{{- else if .Values.crNamespacedRbacEnable }}
{{- range include "rayreconcile.namespaces" . | splitList "," | compact | uniq }}
{{- include "rayreconcile.grant" (set $grant "namespace" .) }}
{{- end }}
{{- end }}
{{- end }}
