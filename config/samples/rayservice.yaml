# An application that answers at http://greeter-serve-svc:8000/. Its code comes from a ConfigMap.
apiVersion: v1
kind: ConfigMap
metadata:
  name: greeter
data:
  greeter.py: |
    import socket

    from ray import serve


    @serve.deployment
    class Greeter:
        def reconfigure(self, config):
            self.greeting = config["greeting"]

        def __call__(self, request):
            return f"{self.greeting} from {socket.gethostname()}"


    app = Greeter.bind()
---
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: greeter
spec:
  serveConfigV2: |
    applications:
      - name: hello
        import_path: greeter:app
        deployments:
          - name: Greeter
            user_config: {greeting: Hello}
  rayClusterConfig:
    rayVersion: "2.61.0"
    headGroupSpec:
      template:
        spec:
          containers:
            - name: ray-head
              image: rayproject/ray:2.61.0
              env:
                - {name: PYTHONPATH, value: /code}
              resources:
                limits: {cpu: 1, memory: 2Gi}
              volumeMounts:
                - {name: code, mountPath: /code}
          volumes:
            - name: code
              configMap: {name: greeter}
