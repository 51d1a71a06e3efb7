apiVersion: example.com/v1
kind: Sweep
metadata:
  name: rates
spec:
  values: ["0.1", "0.01", "0.001"]
  parallelism: 2
  job:
    entrypoint: python -c 'import sys; print("learning rate", sys.argv[1])'
    submissionMode: HTTPMode
    shutdownAfterJobFinishes: true
    rayClusterSpec:
      rayVersion: "2.61.0"
      headGroupSpec:
        template:
          spec:
            containers:
              - name: ray-head
                image: rayproject/ray:2.61.0
                resources:
                  limits: {cpu: 1, memory: 2Gi}
