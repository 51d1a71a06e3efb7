{{- $values := .Values }}
{{- $labels := $values.labels | default dict }}
{{- $annotations := $values.annotations | default dict }}
{{- $volumes := list }}
{{- $mounts := list }}
{{- if include "rayreconcile.logFile" . }}
{{- $size := empty $values.logging.sizeLimit | ternary dict (pick $values.logging "sizeLimit") }}
{{- $volumes = append $volumes (dict "name" "kuberay-logs" "emptyDir" $size) }}
{{- $mounts = append $mounts (dict "name" "kuberay-logs" "mountPath" $values.logging.baseDir) }}
{{- end }}
{{- $webhooks := ($values.webhooks).enabled }}
{{- $env := $values.env | default list }}
{{- if $webhooks }}
{{- $secret := dict "secretName" (print (include "rayreconcile.fullname" .) "-webhook-server-cert") }}
{{- $volumes = append $volumes (dict "name" "webhook-cert" "secret" $secret) }}
{{- $mounts = append $mounts (dict "name" "webhook-cert" "mountPath" "/tmp/k8s-webhook-server/serving-certs" "readOnly" true) }}
{{- $env = list (dict "name" "ENABLE_WEBHOOKS" "value" "true") }}
{{- range $values.env }}{{ if ne .name "ENABLE_WEBHOOKS" }}{{ $env = append $env . }}{{ end }}{{ end }}
{{- end }}
{{- if $values.configuration.enabled }}
{{- $map := dict "name" (print (include "rayreconcile.fullname" .) "-config") }}
{{- $volumes = append $volumes (dict "name" "operator-config" "configMap" $map) }}
{{- $mounts = append $mounts (dict "name" "operator-config" "mountPath" "/etc/kuberay" "readOnly" true) }}
{{- /* The file is read once, so a change to it must replace the pod. */}}
{{- $checksum := include "rayreconcile.configuration" . | sha256sum }}
{{- $annotations = merge (dict "rayreconcile/configuration" $checksum) $annotations }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "rayreconcile.fullname" . | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "rayreconcile.labels" . | fromYaml) $labels | toYaml | nindent 4 }}
spec:
  replicas: {{ $values.replicas }}
  strategy:
    {{- if and (or $webhooks (gt (int $values.replicas) 1)) $values.leaderElectionEnabled }}
    # An old pod stays until a new one can stand in for it. The webhooks fail closed without one.
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- else }}
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "rayreconcile.selector" . | nindent 6 }}
  template:
    metadata:
      {{- $component := dict "app.kubernetes.io/component" ($values.componentOverride | default .Chart.Name) }}
      labels: {{- merge (include "rayreconcile.selector" . | fromYaml) $labels $component | toYaml | nindent 8 }}
      annotations: {{- toYaml $annotations | nindent 8 }}
    spec:
      serviceAccountName: {{ include "rayreconcile.account" . | quote }}
      securityContext: {{- $values.podSecurityContext | default dict | toYaml | nindent 8 }}
      volumes: {{- toYaml $volumes | nindent 8 }}
      {{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "affinity" "tolerations" }}
      {{- with get $values $key }}
      {{ $key }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: kuberay-operator
          image: "{{ $values.image.repository }}:{{ $values.image.tag | default .Chart.AppVersion | toJson | trimAll `"` }}"
          imagePullPolicy: {{ $values.image.pullPolicy }}
          command: [{{ quote $values.operatorCommand }}]
          args: {{- include "rayreconcile.arguments" . | nindent 12 }}
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
            - {name: probes, containerPort: 8082, protocol: TCP}
            {{- if $webhooks }}
            - {name: webhook-server, containerPort: 9443, protocol: TCP}
            {{- end }}
          {{- with $env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts: {{- toYaml $mounts | nindent 12 }}
          {{- range $probe, $path := dict "livenessProbe" "/healthz" "readinessProbe" "/readyz" }}
          {{ $probe }}:
            httpGet: {path: {{ $path }}, port: probes}
            timeoutSeconds: 5
            {{- pick (get $values $probe) "initialDelaySeconds" "periodSeconds" "failureThreshold" | toYaml | nindent 12 }}
          {{- end }}
          {{- range $key := list "resources" "securityContext" }}
          {{- with get $values $key }}
          {{ $key }}: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- end }}
