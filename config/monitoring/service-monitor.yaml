# Selects the Service of config/default. The Helm chart has a ServiceMonitor of its own.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: rayreconcile
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: kuberay
      app.kubernetes.io/component: kuberay-operator
  endpoints:
    - port: monitoring-port
      interval: 30s
      honorLabels: true  # Keeps a Ray resource's own `namespace`.
