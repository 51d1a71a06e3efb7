apiVersion: apps/v1
kind: Deployment
metadata:
  name: kuberay-operator
spec:
  # The webhooks fail closed, so the old pod serves them until the new one can.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
      containers:
        - name: kuberay-operator
          env:
            - {name: ENABLE_WEBHOOKS, value: "true"}
          ports:
            - {name: webhook-server, containerPort: 9443, protocol: TCP}
          volumeMounts:
            - {name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs, readOnly: true}
      volumes:
        - name: cert
          secret: {secretName: webhook-server-cert}
