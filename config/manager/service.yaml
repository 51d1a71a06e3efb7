apiVersion: v1
kind: Service
metadata:
  name: kuberay-operator
  labels: &labels
    app.kubernetes.io/name: kuberay
    app.kubernetes.io/component: kuberay-operator
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "8080"
    prometheus.io/path: /metrics
spec:
  selector: *labels
  ports:
    - {name: monitoring-port, port: 8080, targetPort: http}
