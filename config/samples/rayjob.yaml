# Runs a few tasks on a cluster that is made for them, and deleted afterwards.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: squares
spec:
  entrypoint: |
    python - <<'END'
    import ray

    @ray.remote
    def square(n):
        return n * n

    ray.init(logging_level="error")
    print("The squares are", ray.get([square.remote(n) for n in range(1, 6)]))
    END
  shutdownAfterJobFinishes: true
  rayClusterSpec:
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
