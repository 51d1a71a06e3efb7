apiVersion: v1
kind: ConfigMap
metadata:
  name: workbench-sizes
  namespace: default
data:
  default: "1"
---
apiVersion: example.com/v1
kind: Workbench
metadata:
  name: notebooks
spec:
  namespaceLabels:
    example.com/workbench: notebooks
  sizes: {namespace: default, name: workbench-sizes}
  cluster:
    rayVersion: 2.61.0
    headGroupSpec:
      template:
        spec:
          containers:
            - {name: ray, image: "rayproject/ray:2.61.0"}
    workerGroupSpecs:
      - groupName: workers
        template:
          spec:
            containers:
              - {name: ray, image: "rayproject/ray:2.61.0"}
