# A head and one worker. `rayreconcile dev` ignores the image, and runs the Ray that is installed.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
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
