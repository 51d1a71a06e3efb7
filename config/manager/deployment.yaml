apiVersion: apps/v1
kind: Deployment
metadata:
  name: kuberay-operator
  labels: &labels
    app.kubernetes.io/name: kuberay
    app.kubernetes.io/component: kuberay-operator
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: kuberay-operator
      # This and the CPU limit are stated so that KubeRay's, 10 s and 100m, do not outlive a takeover.
      terminationGracePeriodSeconds: 30
      containers:
        - name: kuberay-operator
          image: rayreconcile
          command: [/manager]
          args: [--enable-metrics]
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
            - {name: probes, containerPort: 8082, protocol: TCP}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
            initialDelaySeconds: 10
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 5
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "1", memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
