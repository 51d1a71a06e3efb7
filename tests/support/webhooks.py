"""The operator's webhooks, registered with a real API server for one namespace."""

from base64 import b64encode

import trustme

from rayreconcile.control_plane.api import ApiError
from rayreconcile.control_plane.processes import free_port


class Webhooks:
    def __init__(self, api, namespace, folder):
        self.api, self.namespace, self.port = api, namespace, free_port()
        self.flag = f"--webhook-bind-address=127.0.0.1:{self.port}"
        self.env = {"ENABLE_WEBHOOKS": "true", "TMPDIR": str(folder)}
        self.certificates = folder / "k8s-webhook-server/serving-certs"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for kind in ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"):
            self.api.delete(kind, self.namespace)

    def issue(self):
        self.authority = trustme.CA()
        issued = self.authority.issue_cert("127.0.0.1")
        self.certificates.mkdir(parents=True, exist_ok=True)
        issued.cert_chain_pems[0].write_to_path(self.certificates / "tls.crt")
        issued.private_key_pem.write_to_path(self.certificates / "tls.key")

    def register(self, configuration):
        """By URL, since no Service is routed here. The server takes a moment to notice."""
        for each in configuration["webhooks"]:
            each["namespaceSelector"] = {"matchLabels": {"kubernetes.io/metadata.name": self.namespace}}
            each["clientConfig"] = {
                "url": f"https://127.0.0.1:{self.port}{each['clientConfig']['service']['path']}",
                "caBundle": b64encode(self.authority.cert_pem.bytes()).decode(),
            }
        self.api.create(configuration | {"metadata": {"name": self.namespace}})

    def refusal(self, manifest):
        try:
            path = self.api.path(manifest["kind"], namespace=self.namespace)
            self.api.request("POST", f"{path}?dryRun=All", manifest)
        except ApiError as error:
            return str(error)
        return ""
