# Written by `make generate` from config/monitoring/alerts.yaml. Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: rayreconcile
spec:
  groups:
    - name: rayreconcile
      rules:
        - alert: RayOperatorHasNoLeader
          expr: absent(rayreconcile_leader == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No Ray operator is reconciling, or Prometheus cannot scrape it.
            runbook: docs/troubleshooting.md#rayoperatorhasnoleader

        # A sound watch is heard from every 45 s. The kubelet restarts the operator soon after 120 s, so this
        # fires at once, and looks back so that it outlasts the restart.
        - alert: RayOperatorWatchIsStale
          expr: max without (instance, pod) (max_over_time(rayreconcile_watch_silence_seconds[10m])) > 90
          labels: {severity: warning}
          annotations:
            summary: The Ray operator's watch of {{ $labels.resource }} has been silent for over 90 seconds.
            runbook: docs/troubleshooting.md#rayoperatorwatchisstale

        # A failed pass is retried within 1,000 s, so the window always holds one. `for` is longer than the
        # window, so that a short burst stays quiet. Other operators have series of the same name.
        - alert: RayOperatorPassesAreFailing
          expr: |
            sum without (instance, pod, result) (
              rate(controller_runtime_reconcile_total{result="error"}[20m])
              and on (job, instance) last_over_time(rayreconcile_leader[20m])
            )
            / sum without (instance, pod, result) (rate(controller_runtime_reconcile_total[20m]))
            > 0.1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: Over a tenth of the passes of the {{ $labels.controller }} controller fail.
            runbook: docs/troubleshooting.md#rayoperatorpassesarefailing

        # These three drop the operator's own labels, so that a new leader does not start a new alert.
        - alert: RayResourceIsStalled
          expr: max without (instance, pod) (rayreconcile_resource_stalled{reason!="RollingUpdateHalted"})
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is stalled ({{ $labels.reason }}).
            runbook: docs/troubleshooting.md#rayresourceisstalled

        # A job or a service only repeats its cluster's reason.
        - alert: RayRollingUpdateIsHalted
          expr: max without (instance, pod) (rayreconcile_resource_stalled{reason="RollingUpdateHalted", kind="RayCluster"})
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: The rolling update of the RayCluster {{ $labels.namespace }}/{{ $labels.name }} has halted.
            runbook: docs/troubleshooting.md#rayrollingupdateishalted

        # Every eviction passes through this state, for as long as the pods take to end.
        - alert: RayJobStuckSuspending
          expr: max without (instance, pod) (rayreconcile_job_stuck_suspending)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: The RayJob {{ $labels.namespace }}/{{ $labels.name }} does not suspend, and holds its quota.
            runbook: docs/troubleshooting.md#rayjobstucksuspending
