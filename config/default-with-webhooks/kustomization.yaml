# Needs cert-manager. The namespace must exist.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ray-system
resources: [../default, ../webhook]
patches:
  - path: deployment.yaml
replacements:
  - source: {kind: Service, name: kuberay-webhook-service, fieldPath: metadata.namespace}
    targets:
      - select: {kind: Certificate}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 1}
      - select: {group: admissionregistration.k8s.io}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0}
      - select: {group: admissionregistration.k8s.io}
        fieldPaths: [webhooks.*.clientConfig.service.namespace]
