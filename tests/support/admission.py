"""A real admission webhook on loopback, for one namespace."""

import base64
import json
import ssl

import trustme
from aiohttp import web

from rayreconcile.testing.api import ApiError
from rayreconcile.testing.waiting import eventually
from tests.support.dashboard import Server


def denial(message):
    """Without a code, as Volcano's. The API server then answers 400."""
    return {"allowed": False, "status": {"message": message}}


def rewrite(*operations):
    patch = base64.b64encode(json.dumps(operations).encode()).decode()
    return {"allowed": True, "patchType": "JSONPatch", "patch": patch}


class Webhook(Server):
    """Sees each create. `decide(obj)` gives a `denial`, a `rewrite`, or None to admit it as it is."""

    def __init__(self, api, namespace):
        self.decide = lambda obj: None
        self._api, self._namespace = api, namespace

    def __enter__(self):
        super().__enter__()
        authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        hook = {
            "name": "gate.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self._namespace}},
            "rules": [
                {"operations": ["CREATE"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*"]}
            ],
            "clientConfig": {
                "url": f"https://127.0.0.1:{self.listen(self._review, tls)}/",
                "caBundle": base64.b64encode(authority.cert_pem.bytes()).decode(),
            },
        }
        kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration"}
        self._api.create(kind | {"metadata": {"name": self._namespace}, "webhooks": [hook]})
        eventually(self._in_force)
        return self

    def __exit__(self, *_):
        self._api.delete("MutatingWebhookConfiguration", self._namespace)
        super().__exit__()

    def _in_force(self):
        path = self._api.path("ConfigMap", namespace=self._namespace)
        try:
            self._api.request("POST", f"{path}?dryRun=All", {"metadata": {"name": "probe"}})
        except ApiError as error:
            return "only a probe" in error.message
        return False

    async def _review(self, request):
        review = await request.json()
        asked = review.pop("request")
        answer = (
            denial("only a probe")
            if asked["dryRun"] and asked["kind"]["kind"] != "RayJob"
            else self.decide(asked["object"])
        )
        return web.json_response(
            review | {"response": {"uid": asked["uid"], **(answer or {"allowed": True})}}
        )
