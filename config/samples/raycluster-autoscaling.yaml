# Ray's autoscaler sizes the group, from 0 to 2. With no `replicas`, applying this again never resets it.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: autoscaling
spec:
  rayVersion: "2.61.0"
  enableInTreeAutoscaling: true
  autoscalerOptions:
    idleTimeoutSeconds: 10
  headGroupSpec:
    rayStartParams:
      num-cpus: "0" # Keeps tasks off the head.
    template:
      spec:
        containers:
          - name: ray-head
            image: rayproject/ray:2.61.0
            resources:
              limits: {cpu: 1, memory: 2Gi}
  workerGroupSpecs:
    - groupName: small
      minReplicas: 0
      maxReplicas: 2
      template:
        spec:
          containers:
            - name: ray-worker
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: 1, memory: 1Gi}
