apiVersion: v1
kind: Service
metadata:
  name: kuberay-webhook-service
spec:
  selector:
    app.kubernetes.io/name: kuberay
    app.kubernetes.io/component: kuberay-operator
  ports:
    - {port: 443, targetPort: webhook-server, protocol: TCP}
