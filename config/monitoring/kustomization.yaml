# For the Prometheus operator, and a Grafana that loads dashboards from labelled ConfigMaps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: default
resources: [prometheus-rule.yaml, service-monitor.yaml]
configMapGenerator:
  - name: rayreconcile-dashboard
    files: [rayreconcile.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
