# For `kubectl delete -k`: all of ../default-with-webhooks but the CRDs. Never give it to a tool that prunes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../default-with-webhooks]
patches:
  - target: {kind: CustomResourceDefinition}
    patch: |
      {$patch: delete, apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: any}}
