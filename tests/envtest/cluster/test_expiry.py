"""Sleeping and waking, with the real server's merging of manifests and the real pollers."""

import json

from rayreconcile.testing.waiting import consistently, eventually
from tests.support.clusters import pond_manifest
from tests.support.expiry import wake_as_advised
from tests.support.jobs import SHARED
from tests.support.live_job import LiveJob
from tests.support.options import options


def test_a_cluster_sleeps_through_restarts_and_applies_until_a_command_or_a_job_wakes_it(
    api, namespace, operator, dashboards, pond
):
    def apply(*flags):
        api.kubectl("apply", "-n", namespace, "-f", "-", *flags, stdin=json.dumps(manifest))

    manifest = pond_manifest(metadata=options(idle_timeout="1s"), suspend=False)
    dashboards.on_new_head[namespace] = lambda head: head.start("nap")
    first = operator(env=dashboards.env)
    apply()
    pond.expect_condition("Expiring", "False", reason="InUse")
    dashboards.head(namespace, "pond").finish("nap")
    pond.expect(state="suspended")
    eventually(lambda: pond.events("ExpiresSoon") and pond.events("Expired"))

    first.kill()
    apply()
    apply("--server-side", "--force-conflicts", "--field-manager=gitops")
    operator(env=dashboards.env)
    consistently(lambda: not pond.pods(), seconds=1)

    wake_as_advised(pond)
    pond.expect_condition("Expiring", "False", reason="InUse")
    dashboards.on_new_head.clear()
    dashboards.head(namespace, "pond").finish("nap")
    pond.expect(state="suspended")

    job = LiveJob(api, namespace, dashboards)
    job.start(submissionMode="HTTPMode", **SHARED).finish("tally-1")
    job.expect("Complete")
    pond.expect(state="suspended")


def test_ray_is_asked_seldom(namespace, operator, dashboards, pond):
    operator(env=dashboards.env)
    pond.start(metadata=options(idle_timeout="1h"))
    pond.expect_condition("Expiring", "True", reason="Idle")
    head = dashboards.head(namespace, "pond")
    consistently(lambda: [each.path for each in head.requests] == ["/api/jobs/", "/api/v0/actors"], seconds=1)


def test_a_cluster_is_deleted_at_its_age_limit(api, namespace, operator, pond):
    operator()
    pond.create(metadata=options(max_age="2s", on_expiry="delete"))
    eventually(lambda: pond.events("DeletedExpiredRayCluster") and not api.list("RayCluster", namespace))
