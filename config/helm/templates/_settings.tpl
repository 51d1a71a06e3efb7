{{/* The operator's settings under the keys of its configuration file. Unset ones are left out. */}}
{{- define "rayreconcile.settings" -}}
{{- include "rayreconcile.checkCombinations" . }}
{{- $values := .Values }}
{{- $client := $values.kubeClient | default dict }}
{{- $all := dict
  "enableLeaderElection" $values.leaderElectionEnabled
  "enableMetrics" $values.metrics.enabled
  "useKubernetesProxy" $values.useKubernetesProxy
  "enableBatchScheduler" ($values.batchScheduler.enabled | default "")
  "batchScheduler" $values.batchScheduler.name
  "watchNamespace" (include "rayreconcile.namespaces" .)
  "logFile" (include "rayreconcile.logFile" .)
  "logStdoutEncoder" $values.logging.stdoutEncoder
  "logFileEncoder" $values.logging.fileEncoder
  "collectorImage" $values.collectorImage
}}
{{- range $key, $value := $all }}
{{- if not (has $value (list nil "")) }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- range $key, $value := dict "reconcileConcurrency" $values.reconcileConcurrency "qps" $client.qps "burst" $client.burst }}
{{- if not (kindIs "invalid" $value) }}
{{ $key }}: {{ float64 $value | toJson }}
{{- end }}
{{- end }}
{{- if ($values.nodeEventForwarder).enabled }}
nodeEventForwarder: {{ pick $values.nodeEventForwarder "enabled" "sources" "reasons" "types" | toJson }}
{{- end }}
{{- end }}

{{- define "rayreconcile.arguments" -}}
{{- $flags := dict
  "enableLeaderElection" "enable-leader-election"
  "enableMetrics" "enable-metrics"
  "useKubernetesProxy" "use-kubernetes-proxy"
  "enableBatchScheduler" "enable-batch-scheduler"
  "batchScheduler" "batch-scheduler"
  "watchNamespace" "watch-namespace"
  "logFile" "log-file-path"
  "logStdoutEncoder" "log-stdout-encoder"
  "logFileEncoder" "log-file-encoder"
  "reconcileConcurrency" "reconcile-concurrency"
  "qps" "qps"
  "burst" "burst"
  "collectorImage" "collector-image"
}}
{{- $arguments := list }}
{{- if .Values.configuration.enabled }}
{{- $arguments = list "--config=/etc/kuberay/config.yaml" }}
{{- else }}
{{- $settings := include "rayreconcile.settings" . | fromYaml }}
{{- range $key, $value := omit $settings "nodeEventForwarder" }}
{{- $text := kindIs "string" $value | ternary $value (toJson $value) }}
{{- $arguments = append $arguments (printf "--%s=%s" (get $flags $key) $text) }}
{{- end }}
{{- with $settings.nodeEventForwarder }}
{{- $arguments = append $arguments "--enable-node-event-forwarder=true" }}
{{- range $key, $items := omit . "enabled" }}
{{- $arguments = append $arguments (printf "--node-event-forwarder-%s=%s" $key (join "," $items)) }}
{{- end }}
{{- end }}
{{- end }}
{{- with .Values.defaultAuthMode }}
{{- $arguments = append $arguments (print "--default-auth-mode=" .) }}
{{- end }}
{{- $gates := list }}
{{- range .Values.featureGates }}
{{- $gates = append $gates (printf "%s=%v" .name .enabled) }}
{{- end }}
{{- with $gates }}
{{- $arguments = append $arguments (print "--feature-gates=" (join "," .)) }}
{{- end }}
{{- toYaml $arguments }}
{{- end }}

{{- define "rayreconcile.configuration" -}}
apiVersion: config.ray.io/v1alpha1
kind: Configuration
{{ include "rayreconcile.settings" . | fromYaml | toYaml }}
{{ omit .Values.configuration "enabled" | toYaml }}
{{- end }}

{{- define "rayreconcile.namespaces" -}}
{{ join "," .Values.watchNamespace | default (ternary .Release.Namespace "" .Values.singleNamespaceInstall) }}
{{- end }}

{{- define "rayreconcile.logFile" -}}
{{- with .Values.logging }}{{ if and .baseDir .fileName }}{{ .baseDir }}/{{ .fileName }}{{ end }}{{ end }}
{{- end }}

{{/* The one scheduler that the values choose, if any. */}}
{{- define "rayreconcile.scheduler" -}}
{{- $chosen := list .Values.batchScheduler.name }}
{{- if .Values.batchScheduler.enabled }}{{ $chosen = append $chosen "volcano" }}{{ end }}
{{- range .Values.featureGates }}
{{- if and (eq .name "KubernetesWAS") (eq (toString .enabled) "true") }}
{{- $chosen = append $chosen "kubernetes-was" }}
{{- end }}
{{- end }}
{{- if gt (len (compact $chosen)) 1 }}
{{- fail "set only one of batchScheduler.name, batchScheduler.enabled and the feature gate KubernetesWAS" }}
{{- end }}
{{- compact $chosen | join "" }}
{{- end }}

{{/* values.schema.json checks each value alone. These cannot work together. */}}
{{- define "rayreconcile.checkCombinations" -}}
{{- $_ := include "rayreconcile.scheduler" . }}
{{- if and (gt (int .Values.replicas) 1) (eq (toString .Values.leaderElectionEnabled) "false") }}
{{- fail "replicas above 1 need leaderElectionEnabled: every replica would create the same pods" }}
{{- end }}
{{- /* Webhooks and the events of nodes belong to the whole Kubernetes cluster. */}}
{{- range $feature := list "webhooks" "nodeEventForwarder" }}
{{- if and $.Values.singleNamespaceInstall (get $.Values $feature | default dict).enabled }}
{{- fail (printf "%s.enabled cannot be used with singleNamespaceInstall" $feature) }}
{{- end }}
{{- end }}
{{- end }}
