# Names are KubeRay's. A configuration of its own, left beside ours, would refuse every write.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [configuration.yaml, node-labels.yaml, service.yaml, certificate.yaml]
