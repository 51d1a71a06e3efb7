# A cluster that keeps its work through edits and node drains, and sleeps when it has none.
# docs/update.md and docs/idle.md explain the options.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: steady
  annotations:
    policy.rayreconcile/rolling-update: "25%" # An edit of a group replaces a quarter of it at a time.
    policy.rayreconcile/disruption-budget: "1" # Node drains take one replica of a group at a time.
    policy.rayreconcile/protect-head: "true" # They do not take the head.
    policy.rayreconcile/idle-timeout: 30m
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
      replicas: 2
      maxReplicas: 8
      template:
        spec:
          terminationGracePeriodSeconds: 600 # A worker that must go has ten minutes to finish its tasks.
          containers:
            - name: ray-worker
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: 1, memory: 1Gi}
