# Suspended after 30 minutes without use, and after 8 hours in any case. To wake it:
#   kubectl annotate raycluster sandbox rayreconcile/expiry-
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: sandbox
  annotations:
    policy.rayreconcile/idle-timeout: 30m
    policy.rayreconcile/max-age: 8h
spec:
  rayVersion: "2.61.0"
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
      replicas: 1
      maxReplicas: 4
      template:
        spec:
          containers:
            - name: ray-worker
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: 1, memory: 1Gi}
