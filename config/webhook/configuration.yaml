apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kuberay-validating-webhook-configuration
  annotations:
    cert-manager.io/inject-ca-from: NAMESPACE/serving-cert
webhooks:
  - name: vraycluster.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service: {name: kuberay-webhook-service, namespace: NAMESPACE, path: /validate-ray-io-v1-raycluster}
    rules:
      - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayclusters], operations: [CREATE, UPDATE]}
  - name: vrayjob.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service: {name: kuberay-webhook-service, namespace: NAMESPACE, path: /validate-ray-io-v1-rayjob}
    rules:
      - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayjobs], operations: [CREATE, UPDATE]}
  - name: vrayservice.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service: {name: kuberay-webhook-service, namespace: NAMESPACE, path: /validate-ray-io-v1-rayservice}
    rules:
      - {apiGroups: [ray.io], apiVersions: [v1], resources: [rayservices], operations: [CREATE, UPDATE]}
  - name: vraycronjob.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service: {name: kuberay-webhook-service, namespace: NAMESPACE, path: /validate-ray-io-v1-raycronjob}
    rules:
      - {apiGroups: [ray.io], apiVersions: [v1], resources: [raycronjobs], operations: [CREATE, UPDATE]}
