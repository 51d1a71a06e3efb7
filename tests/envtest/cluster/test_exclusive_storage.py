"""The operator's passes run side by side, and still only one cluster gets a storage namespace."""

from tests.support.clusters import env, group
from tests.support.live_cluster import LivePond


def test_of_clusters_that_are_applied_together_one_gets_the_name(api, namespace, operator):
    operator()
    ponds = [LivePond(api, namespace, name) for name in ("e", "d", "c", "b", "a")]
    options = {"redisAddress": "redis", "externalStorageNamespace": "shop"}
    for pond in ponds:
        pond.create(group(replicas=0), gcsFaultToleranceOptions=options)
    for pond in ponds:
        pond.expect(state="ready")
    used = [env(pond.pods("head")[0])["RAY_external_storage_namespace"] for pond in ponds]
    assert used == ["shop", *(f"shop-{namespace}-{pond.name}" for pond in ponds[1:])]
