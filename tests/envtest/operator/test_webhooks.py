"""The shipped webhook configuration, through the real API server."""

import socket
import ssl

import pytest
import yaml

from rayreconcile.control_plane.api import ApiError, KubectlError
from rayreconcile.testing.waiting import eventually
from tests.support.chart import CONFIG
from tests.support.clusters import group, pond_manifest
from tests.support.derived import cron_job_around
from tests.support.jobs import tally_manifest
from tests.support.kueue_edits import queued
from tests.support.options import options
from tests.support.services import greeter_manifest
from tests.support.webhooks import Webhooks

pytestmark = pytest.mark.fresh_interpreter


@pytest.fixture
def webhooks(api, namespace, tmp_path):
    with Webhooks(api, namespace, tmp_path) as hooks:
        yield hooks


def test_faults_are_refused_and_the_rest_runs(api, namespace, operator, webhooks, pond):
    api.create(pond_manifest(group(minReplicas=5), metadata={"name": "older"}), namespace)
    webhooks.issue()
    operator(webhooks.flag, env=webhooks.env)
    webhooks.register(yaml.safe_load((CONFIG / "webhook/configuration.yaml").read_text()))
    eventually(lambda: webhooks.refusal(pond_manifest(metadata={"name": "1st"})))

    for manifest, longest in ((pond_manifest, 53), (tally_manifest, 47), (greeter_manifest, 47)):
        assert webhooks.refusal(manifest(metadata={"name": "x" * longest})) == ""
        refusal = webhooks.refusal(manifest(metadata={"name": "x" * (longest + 1)}))
        assert refusal.startswith("422: ")
        assert f"may have {longest}" in refusal
    assert webhooks.refusal(tally_manifest(metadata={"name": "", "generateName": "tally-"})) == ""
    assert webhooks.refusal(cron_job_around(metadata=options(keep_log_lines="9"))) == ""
    assert "has no meaning" in webhooks.refusal(cron_job_around(metadata=options(max_age="1h")))
    with pytest.raises(KubectlError, match=r'"pond" is invalid: spec: .*minReplicas \(5\) is above'):
        api.kubectl("create", "-n", namespace, "-f-", stdin=yaml.dump(pond_manifest(group(minReplicas=5))))

    pond.start()
    with pytest.raises(ApiError, match=r"422: .*minReplicas"):
        pond.set_group(minReplicas=5)
    api.patch("RayCluster", "older", namespace, {"metadata": {"labels": {"still": "editable"}}})
    with pytest.raises(ApiError, match=r"422: .*did you mean policy.rayreconcile/max-age"):
        pond.patch({"metadata": options(max_ages="1h")})
    pond.patch({"metadata": queued()})
    resize = '[{"op": "add", "path": "/spec/workerGroupSpecs/0/replicas", "value": 1}]'
    with pytest.raises(KubectlError, match="Kueue evicts the whole RayCluster"):
        api.kubectl(
            "patch", "raycluster/pond", "-n", namespace, "--type=json", "-p", resize, "--warnings-as-errors"
        )

    webhooks.issue()
    trusting = ssl.create_default_context(cadata=webhooks.authority.cert_pem.bytes().decode())
    with socket.create_connection(("127.0.0.1", webhooks.port)) as plain:
        trusting.wrap_socket(plain, server_hostname="127.0.0.1").close()


def test_a_missing_certificate_is_one_line(operator, webhooks):
    process = operator(webhooks.flag, env=webhooks.env, wait=False)
    assert process.wait() == 1
    assert f"tls.crt and tls.key in {webhooks.certificates}" in process.logs()[-1]["msg"]
