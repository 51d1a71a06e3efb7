"""`plan` refuses what the API server refuses, and stores the rest alike."""

import json

import pytest

from rayreconcile.control_plane.api import ApiError
from rayreconcile.plan.admission import server_verdict
from tests.support.clusters import pond_manifest, template
from tests.support.refusals import CASES


@pytest.mark.parametrize("manifest", [case[0] for case in CASES.values()], ids=list(CASES))
def test_the_server_agrees(api, manifest):
    path = api.path(f"{manifest['kind']}.{manifest['apiVersion']}", namespace="default")
    path += "?dryRun=All&fieldValidation=Strict"
    admitted, faults = server_verdict(manifest)
    if faults:
        with pytest.raises(ApiError, match=r"400|422") as refusal:
            api.request("POST", path, manifest)
        assert faults[0].path in str(refusal.value).replace('\\"', '"')
    else:
        stored = api.request("POST", path, manifest)
        assert admitted["spec"] == server_verdict(stored)[0]["spec"]
        assert admitted["spec"] == stored["spec"] or manifest["apiVersion"] != "ray.io/v1"


def test_like_kubectl_apply_it_passes_over_an_unknown_field_that_is_empty(api):
    manifest = pond_manifest()
    manifest["spec"]["headGroupSpec"]["template"] = template() | {"metadata": {"creationTimestamp": None}}
    stored = api.kubectl("apply", "--dry-run=server", "-ojson", "-f", "-", stdin=json.dumps(manifest))
    admitted, faults = server_verdict(manifest)
    assert (admitted["spec"], faults) == (json.loads(stored)["spec"], [])
